/** What the frames of a tab have found. They are asked each time, so a suspended background forgets nothing. */

/** @import { FrameReport, TabMessage, TabSummary } from "./messages.js" */
import { api } from "./api.js";
import { onAbort, sleep } from "./signals.js";

/** Frames answer one by one, and none says that it is the last. */
const ANSWER_MS = 150;

/**
 * Resolves to the first frame's answer, or to undefined where no content script runs.
 * @param {number} tabId
 * @param {TabMessage} message
 * @param {number} [frameId]
 */
export function tellTab(tabId, message, frameId) {
  return api.tabs.sendMessage(tabId, message, frameId === undefined ? {} : { frameId }).catch(() => undefined);
}

/**
 * @param {number} tabId
 * @param {(reports: FrameReport[]) => void} listener
 * @param {AbortSignal} [signal]
 */
function watchFrames(tabId, listener, signal) {
  /** @type {Map<string, FrameReport>} */
  const reports = new Map();
  const port = api.tabs.connect(tabId, { name: "tab" });
  port.onMessage.addListener((/** @type {FrameReport} */ report) => {
    reports.set(report.frame, report);
    listener([...reports.values()]);
  });
  port.onDisconnect.addListener(() => void api.runtime.lastError);
  onAbort(signal, () => port.disconnect());
}

/**
 * Report the tab's summary, now and whenever it changes. A tab without content scripts never reports.
 * @param {number} tabId
 * @param {(summary: TabSummary) => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchTab(tabId, listener, signal) {
  /** @param {FrameReport[]} reports */
  const summarise = (reports) => ({
    marks: reports.reduce((sum, report) => sum + report.marks, 0),
    judged: reports.reduce((sum, report) => sum + report.judged, 0),
    active: reports.some((report) => report.active),
    scanning: reports.some((report) => report.scanning),
    problem: reports.find((report) => report.problem)?.problem ?? null,
    site: reports.find((report) => report.site !== null)?.site ?? null,
  });
  watchFrames(tabId, (reports) => listener(summarise(reports)), signal);
}

/**
 * Open the mark after the one opened last, going from frame to frame and then round again.
 * @param {number} tabId
 */
export async function openNextMark(tabId) {
  /** @type {FrameReport[]} */
  let frames = [];
  const keep = (/** @type {FrameReport[]} */ reports) => {
    frames = reports.filter((report) => report.marks).sort((a, b) => a.frame.localeCompare(b.frame));
  };
  const asking = new AbortController();
  watchFrames(tabId, keep, asking.signal);
  for (let tries = 0; tries < 10 && !frames.length; tries++) await sleep(ANSWER_MS);
  asking.abort();
  const unfinished = frames.find((report) => report.unvisited);
  const next = unfinished ?? frames[0];
  if (next) await tellTab(tabId, { type: "next-mark", frame: next.frame, restart: !unfinished });
}
