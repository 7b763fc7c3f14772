/** Runs the content script in each displayed message, and keeps what it finds on the list of suspects. */

/** @import { Message } from "./messenger.js" */
import { onTabChange, summaryOf } from "../background/tabs.js";
import { api } from "../shared/api.js";
import { isExempt } from "./exemptions.js";
import { displayedMessage } from "./messages.js";
import { recordReading } from "./suspects.js";

/**
 * For each tab, the message that it showed when its document first reported.
 * @type {Map<number, { page: string, message: Promise<Message | undefined> }>}
 */
const documents = new Map();

/** @param {number} tabId */
async function record(tabId) {
  const summary = summaryOf(tabId);
  if (!summary?.page) return void documents.delete(tabId);
  const page = summary.page.id;
  if (documents.get(tabId)?.page !== page) documents.set(tabId, { page, message: displayedMessage(tabId) });
  if (!summary.judged || summary.scanning) return;
  const [first, now] = await Promise.all([documents.get(tabId)?.message, displayedMessage(tabId)]);
  if (now?.folder && now.id === first?.id) await recordReading(now, summary.marks);
}

/** @param {number} tabId */
async function enter(tabId) {
  // Unlike a registered script, this one does not depend on a background that may have been suspended.
  const injection = api.scripting.executeScript({ target: { tabId }, files: ["/thunderbird/display.linked.js"] });
  // It fails if the reader has moved on already, or if a feed shows its web page.
  await injection.catch(() => {});
}

/** @param {number} tabId */
async function mayScan(tabId) {
  const message = await displayedMessage(tabId);
  return message !== undefined && !(await isExempt(message));
}

export function markOpenMessages() {
  onTabChange((tabId) => tabId !== undefined && record(tabId));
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
    return type === "may-scan-message" && tab?.id !== undefined ? mayScan(tab.id) : undefined;
  });
}
