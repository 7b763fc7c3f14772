/** Scans every document of a frame, for as long as its signal lasts. */

/** @import { Sensitivity } from "../shared/protocol.js" */
/** @import { Source } from "./types.js" */
import { onAbort, unlessAborted } from "../shared/signals.js";
import { ChangeWatcher } from "./changes.js";
import { read } from "./reader.js";
import { Scan } from "./scan.js";

export class Scanner {
  /** @type {Map<Element, Scan>} */
  #scans = new Map();
  #hasRead = false;
  #source;
  #sensitivity;
  #onChange;
  #signal;
  #watcher;

  /**
   * @param {Source} source
   * @param {Sensitivity} sensitivity
   * @param {{ onChange: () => void, onLayout: () => void }} listeners
   * @param {AbortSignal} signal
   */
  constructor(source, sensitivity, { onChange, onLayout }, signal) {
    this.#source = source;
    this.#sensitivity = sensitivity;
    this.#onChange = onChange;
    this.#signal = signal;
    const moved = () => {
      for (const scan of this.#scans.values()) scan.viewChanged();
      onLayout();
    };
    this.#watcher = new ChangeWatcher(() => this.#readAll().catch(unlessAborted(signal)), moved, signal);
    document.addEventListener("visibilitychange", () => document.hidden && this.#stopAll(), { signal });
    onAbort(signal, () => this.#stopAll());
  }

  get scans() {
    return [...this.#scans.values()];
  }

  get scanning() {
    return !this.#hasRead || this.scans.some((scan) => scan.scanning);
  }

  #stopAll() {
    for (const scan of this.#scans.values()) scan.stop();
  }

  async #readAll() {
    if (document.hidden) return;
    const isDisplayed = innerWidth > 0 && innerHeight > 0;
    const readings = [];
    for (const scope of isDisplayed ? this.#source() : []) {
      readings.push({ root: scope.root, reading: await read(scope, this.#signal) });
    }
    if (document.hidden || this.#signal.aborted) return;

    const before = this.#scans;
    this.#scans = new Map();
    for (const { root, reading } of readings) {
      for (const shadowRoot of reading.shadowRoots) this.#watcher.watch(shadowRoot);
      const scan = before.get(root) ?? new Scan(reading, this.#sensitivity, this.#onChange);
      this.#scans.set(root, scan);
      scan.update(reading);
    }
    for (const [root, scan] of before) if (!this.#scans.has(root)) scan.stop();
    this.#hasRead = true;
    this.#onChange();
  }
}
