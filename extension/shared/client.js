/** How content scripts and pages reach the daemon: through the background, which holds the one connection. */

/** @import { Answer, BackgroundMessage, CheckCommand, CheckEvent, CheckHooks, Link, TabMessage, TabState } from "./messages.js" */
/** @import { Block, CheckRequest, PassageResult } from "./protocol.js" */
import { api } from "./api.js";
import { CheckError } from "./check-error.js";
import { onAbort, sleep } from "./signals.js";

/** A long page goes in parts, since copying it all at once would stall the page. */
const PART_CHARACTERS = 100_000;
const RECONNECT_MS = 200;

/** @param {BackgroundMessage} message */
export function tellBackground(message) {
  return api.runtime.sendMessage(message);
}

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
 * @param {string} name
 * @param {(message: any) => void} onMessage
 * @param {() => void} onLost
 */
function connect(name, onMessage, onLost) {
  const port = api.runtime.connect({ name });
  port.onMessage.addListener(onMessage);
  port.onDisconnect.addListener(() => {
    void api.runtime.lastError; // Reading it keeps Chromium from logging it in the page's console.
    onLost();
  });
  return port;
}

/** @param {Block[]} blocks */
function* inParts(blocks) {
  let part = [];
  let size = 0;
  for (const block of blocks) {
    if (size >= PART_CHARACTERS) {
      yield part;
      part = [];
      size = 0;
    }
    part.push(block);
    size += block.text.length;
  }
  yield part;
}

/**
 * @param {CheckRequest} request
 * @param {CheckHooks} hooks
 * @returns {Promise<Answer>}
 */
export async function requestCheck(request, { signal, onPassages, onStart }) {
  /** @type {PromiseWithResolvers<Answer>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @type {PassageResult[]} */
  const results = [];
  const port = connect(
    "check",
    (/** @type {CheckEvent} */ event) => {
      if (event.type === "error") return reject(new CheckError(event.code, event.message));
      if (event.type === "done")
        return resolve({ passages: results.filter(Boolean), leftOut: event.leftOut, fewestWords: event.fewestWords });
      for (const passage of event.passages) results[passage.index] = passage;
      onPassages?.(event.passages, event.methods);
    },
    () => reject(new CheckError("offline", "The browser interrupted the check. Try again.")),
  );
  let open = true;
  const post = (/** @type {CheckCommand} */ command) => open && port.postMessage(command);
  const send = async () => {
    let parts = 0;
    for (const blocks of inParts(request.document.blocks)) {
      if (parts++) await sleep(0);
      post({ type: "blocks", blocks });
    }
    post({ type: "start", request: { ...request, document: { ...request.document, blocks: [] } } });
    onStart?.((visible) => post({ type: "show", visible }));
  };
  onAbort(signal, () => reject(signal?.reason));
  send().catch(reject);
  try {
    return await promise;
  } finally {
    open = false;
    port.disconnect();
  }
}

/**
 * Keep a port open, also through a suspension of the background.
 * @param {string} name
 * @param {(message: any) => void} onMessage
 * @param {AbortSignal} [signal]
 * @param {(port: chrome.runtime.Port | null) => void} [onPort] Given each new port, and null when one is lost.
 */
export function stayConnected(name, onMessage, signal, onPort) {
  // An updated or removed extension leaves its old content scripts running, without an id.
  if (signal?.aborted || !api.runtime?.id) return;
  const port = connect(name, onMessage, () => {
    onPort?.(null);
    setTimeout(() => stayConnected(name, onMessage, signal, onPort), RECONNECT_MS);
  });
  onAbort(signal, () => port.disconnect());
  onPort?.(port);
}

/**
 * Report the daemon's state, now and whenever it changes.
 * @param {(link: Link) => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchDaemon(listener, signal) {
  stayConnected("daemon", listener, signal);
}

/**
 * Report a tab's state, now and whenever it changes.
 * @param {number} tabId
 * @param {(state: TabState) => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchTab(tabId, listener, signal) {
  stayConnected(`tab:${tabId}`, listener, signal);
}
