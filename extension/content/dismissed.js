/** The marks that "This is wrong" keeps away in this frame. */

/** @import { Mark } from "./types.js" */
import { api } from "../shared/api.js";
import { createSieve, dismissals, toEntry } from "../shared/dismissals.js";
import { textOf } from "./spans.js";

export class Dismissed {
  #stored = { fingerprints: /** @type {string[]} */ ([]), passages: /** @type {string[][]} */ ([]) };
  /**
   * A private window leaves no trace, so what is dismissed there lasts as long as the page.
   * @type {string[][]}
   */
  #unstored = [];
  #sieve = createSieve(this.#stored);
  #onChange;

  /**
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(onChange, signal) {
    this.#onChange = onChange;
    /** @param {{ fingerprints: string[], passages: string[][] }} stored */
    const keep = (stored) => {
      this.#stored = stored;
      this.#changed();
    };
    dismissals.read().then(keep);
    dismissals.watch(keep, signal);
  }

  /**
   * What is left of a mark: a list of one, or of none.
   * @param {Mark} mark
   * @returns {Mark[]}
   */
  sift(mark) {
    const kept = this.#sieve(mark.spans.map(textOf));
    if (kept.every(Boolean)) return [mark];
    return kept.includes(true) ? [{ ...mark, spans: mark.spans.filter((_, at) => kept[at]) }] : [];
  }

  /**
   * @param {Mark[]} marks
   * @param {boolean} dismissed False takes it back.
   */
  set(marks, dismissed) {
    const entry = toEntry(marks.flatMap(({ spans }) => spans.map(textOf)));
    /** @param {string[][]} entries */
    const revise = (entries) => [
      ...entries.filter((other) => String(other) !== String(entry)),
      ...(dismissed ? [entry] : []),
    ];
    if (api.extension?.inIncognitoContext) {
      this.#unstored = revise(this.#unstored);
      this.#changed();
    } else dismissals.update(({ passages }) => ({ passages: revise(passages) }));
  }

  #changed() {
    this.#sieve = createSieve({ ...this.#stored, passages: [...this.#stored.passages, ...this.#unstored] });
    this.#onChange();
  }
}
