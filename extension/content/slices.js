import { sleep, unlessAborted } from "../shared/signals.js";

const SLICE_MS = 6;

/**
 * Run long work a few milliseconds at a time, so that the page stays responsive. The work may be paused
 * wherever it yields. Short work is done before this returns.
 * @template T
 * @param {Generator<void, T>} work
 * @param {AbortSignal} [signal]
 */
export async function inSlices(work, signal) {
  let deadline = performance.now() + SLICE_MS;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() > deadline) {
      await sleep(0, signal);
      deadline = performance.now() + SLICE_MS;
    }
  }
}

/**
 * Returns a function that asks for `work`. However often it is asked for while it runs, it runs once more.
 * @param {() => Promise<void>} work
 * @param {AbortSignal} [signal]
 */
export function coalesced(work, signal) {
  let [running, asked] = [false, false];
  return async () => {
    asked = true;
    if (running) return;
    running = true;
    try {
      while (asked && !signal?.aborted) {
        asked = false;
        await work().catch(unlessAborted(signal));
      }
    } finally {
      running = false;
    }
  };
}

export function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}
