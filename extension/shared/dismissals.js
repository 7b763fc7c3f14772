/**
 * Passages of which the user said "This is wrong". Each is kept as fingerprints of its runs of words, so that it is
 * known again when a timestamp in it has changed, or when its paragraphs are grouped with others.
 */

import { fingerprint } from "./fingerprint.js";
import { createStore } from "./store.js";

const RUN_WORDS = 8;
/** Of a paragraph's words, to be the same paragraph; and of a passage's, to leave too little for a verdict. */
const SAME_PARAGRAPH = 1 / 2;
const SPOILT_PASSAGE = 1 / 3;

export const dismissals = createStore("dismissals", {
  /** Of a passage's longest paragraph, whole. These are still honoured, but no longer written. */
  fingerprints: /** @type {string[]} */ ([]),
  passages: /** @type {string[][]} */ ([]),
});

/**
 * A paragraph's words, and the fingerprint of the run that starts at one of them.
 * @param {string} text
 */
function runsOf(text) {
  const words = text.split(/\s+/).filter(Boolean);
  const length = Math.min(RUN_WORDS, words.length);
  const at = (/** @type {number} */ start) => fingerprint(words.slice(start, start + length).join(""));
  return { words: words.length, length, at };
}

/**
 * The runs lie end to end, since overlapping ones would let the text be guessed word by word.
 * @param {string[]} paragraphs
 */
export function toEntry(paragraphs) {
  return paragraphs.flatMap((text) => {
    const { words, length, at } = runsOf(text);
    return Array.from({ length: Math.floor(words / length) }, (_, run) => at(run * length));
  });
}

/**
 * Returns a function that says which paragraphs of a passage keep their mark.
 * @param {{ fingerprints: string[], passages: string[][] }} stored
 */
export function createSieve({ fingerprints, passages }) {
  const [whole, runs] = [new Set(fingerprints), new Set(passages.flat())];
  /** @type {Map<string, { words: number, dismissed: boolean, spoils: boolean }>} */
  const known = new Map();

  /** @param {string} text */
  function examine(text) {
    const { words, length, at } = runsOf(text);
    let found = 0;
    for (let start = 0; length && start + length <= words; start++) {
      if (!runs.has(at(start))) continue;
      found += length;
      start += length - 1;
    }
    const paragraph = { words, dismissed: found >= SAME_PARAGRAPH * words, spoils: whole.has(fingerprint(text)) };
    known.set(text, paragraph);
    return paragraph;
  }

  return (/** @type {string[]} */ texts) => {
    if (!whole.size && !runs.size) return texts.map(() => true);
    const paragraphs = texts.map((text) => known.get(text) ?? examine(text));
    const count = (/** @type {{ words: number }[]} */ some) => some.reduce((sum, { words }) => sum + words, 0);
    const spoilt =
      paragraphs.some(({ spoils }) => spoils) ||
      count(paragraphs.filter(({ dismissed }) => dismissed)) >= SPOILT_PASSAGE * count(paragraphs);
    return paragraphs.map(({ dismissed }) => !spoilt && !dismissed);
  };
}
