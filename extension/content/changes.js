/** Watches a page with one observer, and says when its text is worth reading again. */

import { onAbort } from "../shared/signals.js";

/** New or removed paragraphs are read soon. Clocks, counters and animations can wait. */
const SOON_MS = 30;
const LATER_MS = 1000;
const PARAGRAPH_CHARACTERS = 100;
/** A burst of more changes is not looked into: one reading costs less. */
const BURST = 50;
/** After a reading, rest this many times as long as it took, so that a restless page cannot pin the CPU. */
const REST = { soon: 2, later: 20 };
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** Events that tell of a new layout or of newly shown text, where the DOM may not have changed. */
const LAYOUT_EVENTS = ["load", "transitionend", "animationend", "toggle", "change", "visibilitychange"];

/** @param {MutationRecord} record */
function movesParagraph({ type, target, addedNodes, removedNodes }) {
  if (type === "attributes" || addedNodes.length + removedNodes.length > BURST) return type !== "attributes";
  const nodes = type === "characterData" ? [target] : [...addedNodes, ...removedNodes];
  return nodes.some(
    (node) => Reflect.get(node, "shadowRoot") || (node.textContent ?? "").length > PARAGRAPH_CHARACTERS,
  );
}

export class ChangeWatcher {
  #readAgain;
  #onLayout;
  #signal;
  #observer = new MutationObserver((records) => this.#changed(records.length > BURST || records.some(movesParagraph)));
  /** @type {WeakSet<Node>} */
  #roots = new WeakSet();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #due = Number.POSITIVE_INFINITY;
  #reading = false;
  /**
   * What was asked for during the reading in progress.
   * @type {"soon" | "later" | null}
   */
  #asked = null;
  #lastCost = 0;

  /**
   * @param {() => Promise<void>} readAgain Never called while an earlier call runs.
   * @param {() => void} onLayout Called at once when anything may have moved.
   * @param {AbortSignal} signal
   */
  constructor(readAgain, onLayout, signal) {
    this.#readAgain = readAgain;
    this.#onLayout = onLayout;
    this.#signal = signal;
    this.watch(document);
    const resizes = new ResizeObserver(onLayout);
    resizes.observe(document.documentElement);
    window.addEventListener("resize", () => this.#changed(false), { signal });
    document.fonts.addEventListener("loadingdone", onLayout, { signal });
    onAbort(signal, () => {
      this.#observer.disconnect();
      resizes.disconnect();
      clearTimeout(this.#timer);
    });
    this.#schedule("soon", 0);
  }

  /** @param {Document | ShadowRoot} root */
  watch(root) {
    if (this.#roots.has(root) || this.#signal.aborted) return;
    this.#roots.add(root);
    this.#observer.observe(root, OBSERVED);
    const options = { capture: true, passive: true, signal: this.#signal };
    root.addEventListener("scroll", this.#onLayout, options);
    for (const type of LAYOUT_EVENTS)
      root.addEventListener(type, () => this.#changed(type === "visibilitychange"), options);
  }

  /** @param {boolean} urgent */
  #changed(urgent) {
    this.#onLayout();
    if (urgent) this.#schedule("soon", SOON_MS);
    else this.#schedule("later", LATER_MS);
  }

  /**
   * @param {"soon" | "later"} urgency
   * @param {number} delay
   */
  #schedule(urgency, delay) {
    if (this.#signal.aborted) return;
    if (this.#reading) {
      if (this.#asked !== "soon") this.#asked = urgency;
      return;
    }
    const wait = Math.max(delay, this.#lastCost * REST[urgency]);
    if (performance.now() + wait >= this.#due) return;
    this.#due = performance.now() + wait;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#read(), wait);
  }

  async #read() {
    const began = performance.now();
    this.#due = Number.POSITIVE_INFINITY;
    this.#reading = true;
    try {
      await this.#readAgain();
    } finally {
      this.#reading = false;
      this.#lastCost = performance.now() - began;
      const asked = this.#asked;
      this.#asked = null;
      if (asked) this.#changed(asked === "soon");
    }
  }
}
