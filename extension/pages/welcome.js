/** The first-run page. Its example is scanned by the same code as any web page. */

import { Frame } from "../content/frame.js";
import { api } from "../shared/api.js";
import { find } from "../ui/dom.js";
import { showDaemonState } from "./daemon-state.js";

showDaemonState(find("#daemon"));
const example = new Frame(
  () => [{ root: find("#example"), kind: "page", skip: ".note" }],
  {},
  new AbortController().signal,
);
example.scan("standard");

api.commands.getAll().then((commands) => {
  for (const { name, shortcut } of commands) {
    const key = document.querySelector(`kbd[data-command="${name}"]`);
    if (key) key.textContent = shortcut || "a shortcut that you can set in the browser";
  }
});
