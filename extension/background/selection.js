/** Checks a selection: in its page where that can draw a card, and otherwise in a window of our own. */

/** @import { CheckRequest } from "../shared/protocol.js" */
import { api } from "../shared/api.js";
import { tellTab } from "../shared/client.js";
import { textRequest } from "../shared/text-request.js";

/**
 * Text waits here for its window, since an address would end up in the browser's history.
 * @type {Map<string, CheckRequest>}
 */
const waiting = new Map();

/** @param {CheckRequest} [request] Without one, the window offers a box to paste into. */
export async function openCheckWindow(request) {
  const ticket = crypto.randomUUID();
  if (request) waiting.set(ticket, request);
  const url = api.runtime.getURL(`pages/check.html#${ticket}`);
  await api.windows.create({ url, type: "popup", width: 460, height: 720 });
}

/** @param {string} ticket */
export function takeRequest(ticket) {
  const request = waiting.get(ticket) ?? null;
  waiting.delete(ticket);
  return request;
}

/**
 * @param {{ id?: number } | undefined} tab
 * @param {number} [frameId] Unknown for a keyboard shortcut: the frame with the focus answers.
 * @param {string} [selectionText] The browser's own copy of the selection.
 */
export async function checkSelection(tab, frameId, selectionText) {
  // Chromium's PDF viewer has no tab of its own, and gives the id -1.
  const tabId = tab?.id ?? -1;
  const onlyIfFocused = frameId === undefined;
  if (tabId >= 0 && (await tellTab(tabId, { type: "check-selection", onlyIfFocused }, frameId))) return;
  await openCheckWindow(selectionText ? textRequest(selectionText) : undefined);
}
