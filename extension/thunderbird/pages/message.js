/** The popup of the message's button. */

/** @import { Place } from "../exemptions.js" */
import { showDaemonState } from "../../pages/daemon-state.js";
import { showTabSummary } from "../../pages/tab-summary.js";
import { api } from "../../shared/api.js";
import { fill, find, h } from "../../ui/dom.js";
import { exemptions, exemptPlace, exemptSender, isSamePlace, senderOf } from "../exemptions.js";
import { openList } from "../list-tab.js";
import { displayedMessage } from "../messages.js";
import { listPlaces } from "./places.js";

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} exempt
 * @param {(exempt: boolean) => void} change
 */
function exemptSwitch(label, name, exempt, change) {
  const input = h("input", { type: "checkbox", class: "switch" });
  input.checked = exempt;
  input.onchange = () => change(input.checked);
  return h("label", { class: "row" }, h("span", {}, label, h("span", { class: "note" }, name)), input);
}

showDaemonState(find("#daemon"));
find("#list").onclick = () => openList().then(() => window.close());

const [{ id: tabId = -1 }] = await api.tabs.query({ active: true, currentWindow: true });
showTabSummary(find("#summary"), tabId, "message");

const [message, { senders, places }, { describe }] = await Promise.all([
  displayedMessage(tabId),
  exemptions.read(),
  listPlaces(),
]);
const sender = message && (await senderOf(message));
const folder = message?.folder;

/**
 * @param {string} label
 * @param {Place} place
 */
function placeSwitch(label, place) {
  const isListed = places.some((other) => isSamePlace(other, place));
  return exemptSwitch(label, describe(place), isListed, (exempt) => exemptPlace(place, exempt));
}

fill(
  find("#switches"),
  sender && exemptSwitch("Never scan this sender", sender, senders.includes(sender), (on) => exemptSender(sender, on)),
  folder && placeSwitch("Never scan this folder", folder),
  folder && placeSwitch("Never scan this account", { accountId: folder.accountId, path: "/" }),
);
