import { api } from "../shared/api.js";
import { checkSelection } from "./selection.js";
import { commandTab } from "./tabs.js";

/** Answer the keyboard shortcuts. */
export function serveCommands() {
  api.commands.onCommand.addListener((command, tab) => {
    if (command === "check-selection") checkSelection(tab);
    if (command === "next-mark" && tab?.id !== undefined) commandTab(tab.id, { type: "next-mark" });
  });
}
