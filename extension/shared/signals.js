/** Every listener and timer ends with an abort signal, so that cleaning up has one mechanism. */

/**
 * @param {AbortSignal | undefined} signal
 * @param {() => void} cleanUp
 */
export function onAbort(signal, cleanUp) {
  if (signal?.aborted) cleanUp();
  else signal?.addEventListener("abort", cleanUp, { once: true });
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function sleep(milliseconds, signal) {
  await new Promise((resolve) => {
    try {
      setTimeout(resolve, milliseconds);
    } catch {
      // In a page that has gone, Firefox throws where other browsers just never fire the timer.
    }
  });
  signal?.throwIfAborted();
}

/**
 * A rejection handler for work that may be called off: only real failures are reported.
 * @param {AbortSignal} [signal]
 */
export function unlessAborted(signal) {
  return (/** @type {unknown} */ error) => {
    if (!signal?.aborted) throw error;
  };
}
