/** Runs the content script in each displayed message, and shows what it finds on the message's button. */

/** @import { TabSummary } from "../shared/messages.js" */
/** @import { Message } from "./messenger.js" */
import { api } from "../shared/api.js";
import { watchTab } from "../shared/tab-summary.js";
import { plural } from "../ui/wording.js";
import { isExempt } from "./exemptions.js";
import { displayedMessage } from "./messages.js";
import { recordReading } from "./suspects.js";
import { ACCENT } from "./tags.js";

/** @type {Map<number, AbortController>} */
const following = new Map();

/**
 * @param {number} tabId
 * @param {number} marks
 */
function showOnButton(tabId, marks) {
  const title = marks ? `Ghostlight: ${plural(marks, "passage")} marked` : "Ghostlight";
  messenger.messageDisplayAction.setBadgeText({ tabId, text: marks ? String(marks) : "" });
  messenger.messageDisplayAction.setTitle({ tabId, title });
}

/**
 * @param {number} tabId
 * @param {Message} message
 * @param {TabSummary} summary
 */
async function report(tabId, message, { marks, judged, scanning }) {
  if ((await displayedMessage(tabId))?.id !== message.id) return;
  showOnButton(tabId, marks);
  if (judged && !scanning && message.folder) await recordReading(message, marks);
}

/** @param {number} tabId */
async function follow(tabId) {
  following.get(tabId)?.abort();
  const watching = new AbortController();
  following.set(tabId, watching);
  const message = await displayedMessage(tabId);
  if (message) watchTab(tabId, (summary) => report(tabId, message, summary), watching.signal);
}

/** @param {number} tabId */
async function enter(tabId) {
  showOnButton(tabId, 0);
  // Unlike a registered script, this one does not depend on a background that may have been suspended.
  const injection = api.scripting.executeScript({ target: { tabId }, files: ["/thunderbird/display.linked.js"] });
  // It fails if the reader has moved on already, or if a feed shows its web page.
  await injection.then(() => follow(tabId)).catch(() => {});
}

/** @param {number} tabId */
async function mayScan(tabId) {
  const message = await displayedMessage(tabId);
  return message !== undefined && !(await isExempt(message));
}

export function markOpenMessages() {
  messenger.messageDisplayAction.setBadgeBackgroundColor({ color: ACCENT });
  messenger.messageDisplay.onMessagesDisplayed.addListener((tab, { messages }) => {
    if (messages.length === 1) enter(tab.id);
  });
  // These were displayed before the add-on was listening.
  const enterOpenTabs = async () => {
    for (const { id } of await api.tabs.query({})) if (id && (await displayedMessage(id))) enter(id);
  };
  api.runtime.onInstalled.addListener(enterOpenTabs);
  api.runtime.onStartup.addListener(enterOpenTabs);
  api.runtime.onMessage.addListener(({ type }, { tab }) => {
    if (tab?.id === undefined) return undefined;
    if (type === "marks-changed") follow(tab.id);
    return type === "may-scan-message" ? mayScan(tab.id) : undefined;
  });
  api.tabs.onRemoved.addListener((tabId) => following.delete(tabId));
}
