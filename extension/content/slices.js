import { sleep } from "../shared/signals.js";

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
