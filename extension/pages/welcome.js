/** The first-run page. Its example is scanned by the same code as any web page. */

import { start } from "../content/start.js";
import { api } from "../shared/api.js";
import { find } from "../ui/dom.js";
import { showDaemonState } from "./daemon-state.js";

showDaemonState(find("#daemon"));
start(() => [{ root: find("#example"), kind: "page", skip: ".note" }], { requested: true });

api.commands.getAll().then((commands) => {
  for (const { name, shortcut } of commands) {
    const key = document.querySelector(`kbd[data-command="${name}"]`);
    if (key) key.textContent = shortcut || "a shortcut that you can set in the browser";
  }
});
