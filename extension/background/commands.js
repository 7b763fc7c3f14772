import { api } from "../shared/api.js";
import { openNextMark } from "../shared/tab-summary.js";
import { checkSelection } from "./selection.js";

/** Answer the keyboard shortcuts. */
export function serveCommands() {
  api.commands.onCommand.addListener((command, tab) => {
    if (command === "check-selection") checkSelection(tab);
    if (command === "next-mark" && tab?.id !== undefined) openNextMark(tab.id);
  });
}
