/** @import { Message } from "../messenger.js" */
import { showDaemonState } from "../../pages/daemon-state.js";
import { api } from "../../shared/api.js";
import { fill, find, h } from "../../ui/dom.js";
import { plural } from "../../ui/wording.js";
import { exemptions } from "../exemptions.js";
import { keyOf, locate, referenceTo } from "../messages.js";
import { reviewSuspects, suspects } from "../suspects.js";
import { offerFolderScan } from "./folder-form.js";

/** @param {Message} listed It may have moved since. */
async function open(listed) {
  const reference = referenceTo(listed);
  const message = (await locate([reference])).get(keyOf(reference));
  if (message) await messenger.messageDisplay.open({ messageId: message.id });
  else showSoon();
}

/** @param {{ message: Message, marks: number }} suspect */
function row({ message, marks }) {
  const opener = h(
    "button",
    { type: "button" },
    h("b", {}, message.subject || "(no subject)"),
    h("span", { class: "marks" }, `${plural(marks, "passage")} marked`),
    h("span", { class: "note" }, message.author),
    h("span", { class: "note" }, `${message.folder?.name}, ${message.date.toLocaleDateString()}`),
  );
  opener.onclick = () => open(message);
  return h("li", {}, opener);
}

async function show() {
  const found = await reviewSuspects();
  find("#summary").textContent = found.length
    ? `${plural(found.length, "message")}. A mark is evidence, not proof.`
    : "Nothing so far. New mail is scanned as it arrives, and older mail when you open it or scan its folder.";
  fill(find("#suspects"), ...found.map(row));
}

let isDue = false;

/** One drawing at a time, however fast a folder scan adds to the list. A hidden list has not been seen. */
function showSoon() {
  if (isDue || document.hidden) return;
  isDue = true;
  navigator.locks.request("show-suspects", () => {
    isDue = false;
    return show();
  });
}

showDaemonState(find("#daemon"));
find("#settings").onclick = () => api.runtime.openOptionsPage();
suspects.watch(showSoon);
exemptions.watch(showSoon);
document.addEventListener("visibilitychange", showSoon);
showSoon();
await offerFolderScan();
