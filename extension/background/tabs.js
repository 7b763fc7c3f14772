/**
 * The one account of each tab, from which every badge and popup is drawn. Each frame keeps a port open and reports on
 * it, so a frame that goes takes its findings along, and a background that was suspended is soon told everything again.
 */

/** @import { FrameCommand, Summary, TabCommand, TabState } from "../shared/messages.js" */
import { api } from "../shared/api.js";
import { onAbort } from "../shared/signals.js";
import { summarise } from "../shared/summary.js";
import { daemon } from "./connection.js";

/** @type {Map<chrome.runtime.Port, Summary>} */
const frames = new Map();
/** @type {Set<(tabId?: number) => void>} */
const listeners = new Set();

/** @param {number} [tabId] Without one, every tab. */
function announce(tabId) {
  for (const listener of listeners) listener(tabId);
}

/**
 * The top frame first.
 * @param {number} tabId
 */
function framesOf(tabId) {
  const own = [...frames].filter(([port]) => port.sender?.tab?.id === tabId);
  return own.map(([port, summary]) => ({ port, summary })).sort((a, b) => +!a.summary.page - +!b.summary.page);
}

/** @param {number} tabId */
export function summaryOf(tabId) {
  const found = framesOf(tabId);
  return found.length ? summarise(found.map(({ summary }) => summary)) : null;
}

/**
 * @param {number} tabId
 * @returns {Promise<TabState>}
 */
export async function stateOf(tabId) {
  const tab = await api.tabs.get(tabId).catch(() => null);
  const summary = summaryOf(tabId);
  // No script runs in Firefox's viewer, or in any browser's for a local file.
  const isPdf = summary?.page?.isPdf ?? /\.pdf$/i.test(URL.parse(tab?.url ?? "")?.pathname ?? "");
  return { link: daemon.link, summary, loading: tab?.status === "loading", isPdf };
}

/**
 * @param {(tabId?: number) => void} listener Told which tab's state may have changed, or none if it is every tab's.
 * @param {AbortSignal} [signal]
 */
export function onTabChange(listener, signal) {
  listeners.add(listener);
  onAbort(signal, () => listeners.delete(listener));
}

/**
 * @param {chrome.runtime.Port} port
 * @param {AbortSignal} signal Ends with the port.
 */
export function admitFrame(port, signal) {
  const tabId = port.sender?.tab?.id;
  if (tabId === undefined) return;
  port.onMessage.addListener((/** @type {Summary} */ summary) => {
    frames.set(port, summary);
    announce(tabId);
  });
  onAbort(signal, () => frames.delete(port) && announce(tabId));
}

/**
 * Pass a command to the frame that it is about. "Next mark" goes from frame to frame, and then round again.
 * @param {number} tabId
 * @param {TabCommand} command
 */
export function commandTab(tabId, command) {
  const all = framesOf(tabId);
  const tellAll = (/** @type {FrameCommand} */ told) => {
    for (const { port } of all) port.postMessage(told);
  };
  const goesRound = command.type === "next-mark" && !all.some(({ summary }) => summary.unvisited);
  const meant = all.find(({ summary }) => {
    if (command.type === "open-mark") return summary.listed.some(({ key }) => key === command.key);
    if (command.type === "check-quoted") return summary.quotedWords;
    return goesRound ? summary.marks : summary.unvisited;
  });
  tellAll({ type: "close-card" });
  if (goesRound) tellAll({ type: "forget-visits" });
  meant?.port.postMessage(command);
}

/** Call it at the top level, so that these events wake a suspended background. */
export function followTabs() {
  api.tabs.onUpdated.addListener((tabId, { status }) => status && announce(tabId));
  api.tabs.onActivated.addListener(({ tabId }) => announce(tabId));
  // Whoever comes back to the window may have started the daemon meanwhile.
  api.windows.onFocusChanged.addListener((windowId) => windowId !== api.windows.WINDOW_ID_NONE && daemon.open("look"));
  daemon.onChange(() => announce());
  daemon.keepUp();
}
