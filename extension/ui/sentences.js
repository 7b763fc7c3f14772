/** A passage's text, with each sentence shaded by its part in the score. */

/** @import { PassageResult, Sentence, TextDocument, TextRange } from "../shared/protocol.js" */
import { h } from "./dom.js";

/** In log odds: above the first a sentence leans strongly generated, and at the second its shade is full. */
const STRONG = 3;
const FULL = 8;
const OPENING_CHARACTERS = 90;

/** @param {string} text */
export function opening(text) {
  return text.slice(0, OPENING_CHARACTERS).replace(/\s+/g, " ").toWellFormed();
}

/**
 * Returns a function from a range to its text.
 * @param {TextDocument} document
 */
export function textReader({ blocks }) {
  const texts = new Map(blocks.map(({ id, text }) => [id, text]));
  /**
   * One block can hold a pasted book, so each is taken apart once, and only if it has a character of two units.
   * @type {Map<string, string[] | null>}
   */
  const codePoints = new Map();
  return (/** @type {TextRange} */ { block, start, end }) => {
    const text = texts.get(block) ?? "";
    if (!codePoints.has(block)) codePoints.set(block, /[\ud800-\udbff]/.test(text) ? [...text] : null);
    return codePoints.get(block)?.slice(start, end).join("") ?? text.slice(start, end);
  };
}

/** @param {PassageResult} passage */
export function isSuspect({ verdict }) {
  return verdict.endsWith("_ai");
}

/**
 * The third of a suspect passage's sentences that weigh most against it, in reading order.
 * @param {PassageResult} passage
 */
export function strongestSentences(passage) {
  const sentences = (isSuspect(passage) && passage.sentences) || [];
  const ranked = sentences.filter(({ evidence }) => evidence > 0).sort((a, b) => b.evidence - a.evidence);
  const chosen = new Set(ranked.slice(0, Math.ceil(sentences.length / 3)));
  return sentences.filter((sentence) => chosen.has(sentence));
}

/** @param {Sentence} sentence */
function leaning({ evidence }) {
  if (evidence > STRONG) return "Reads strongly like a language model";
  return evidence > 0 ? "Reads somewhat like a language model" : "No sign of a language model";
}

/** @param {Sentence[]} sentences */
export function describeSentences(sentences) {
  const all = sentences.length;
  const strong = sentences.filter(({ evidence }) => evidence > STRONG).length;
  const count = strong || sentences.filter(({ evidence }) => evidence > 0).length;
  if (!count) return "No sentence reads like a language model.";
  const some = count === all ? `All ${all} sentences` : `${count} of its ${all} sentences`;
  const subject = count === all && all <= 2 ? ["Its one sentence", "Both sentences"][all - 1] : some;
  return `${subject} ${count === 1 ? "reads" : "read"} ${strong ? "strongly" : "somewhat"} like a language model.`;
}

/**
 * @param {PassageResult} passage
 * @param {(range: TextRange) => string} textOf
 */
export function sentencesView(passage, textOf) {
  const sentences = passage.sentences ?? [];
  const strongest = strongestSentences(passage);

  /** @param {TextRange} range */
  function paragraph({ block, start, end }) {
    const parts = [];
    let from = start;
    for (const sentence of sentences) {
      if (sentence.block !== block || sentence.end <= from || sentence.start >= end) continue;
      const own = { block, start: Math.max(from, sentence.start), end: Math.min(end, sentence.end) };
      const tag = strongest.includes(sentence) ? "mark" : "span";
      const shaded = h(tag, { class: "sentence", title: leaning(sentence) }, textOf(own));
      shaded.style.setProperty("--weight", String(Math.min(1, Math.max(0, sentence.evidence / FULL))));
      parts.push(textOf({ block, start: from, end: own.start }), shaded);
      from = own.end;
    }
    return h("p", {}, ...parts, textOf({ block, start: from, end }));
  }

  const text = h(
    "blockquote",
    { class: sentences.length ? "passage" : "passage plain" },
    ...passage.ranges.map(paragraph),
  );
  if (!sentences.length) return text;
  const legend = h(
    "p",
    { class: "legend" },
    h("span", {}, h("i", { class: "ramp" }), "more like a model"),
    strongest.length > 0 && h("span", {}, h("i", { class: "underline" }), "weighed most"),
  );
  return h("div", { class: "sentences" }, h("h3", {}, describeSentences(sentences)), text, legend);
}
