/** What the daemon's state means for scans. */

/** @import { Link } from "./messages.js" */
import { onAbort } from "./signals.js";

/** @param {Link} link */
export function takesScans({ state }) {
  return state === "ready" || state === "busy";
}

/**
 * Whether scans wait for the user, and not only for a start that is under way.
 * @param {Link} link
 */
export function isOff({ state }) {
  return state === "offline" || state === "paused" || state === "failed";
}

/**
 * Resolves once the daemon takes scans.
 * @param {(listener: (link: Link) => void, signal: AbortSignal) => void} watch
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function whenReady(watch, signal) {
  const watching = new AbortController();
  /** @type {Promise<void>} */
  const ready = new Promise((resolve, reject) => {
    onAbort(signal, () => reject(signal?.reason));
    watch((link) => takesScans(link) && resolve(), watching.signal);
  });
  return ready.finally(() => watching.abort());
}
