/** A mark ties a suspect passage to the text on the page, and follows that text when the page is read again. */

/** @import { PassageResult, TextRange } from "../shared/protocol.js" */
/** @import { Mark, PageBlock, Reading, Span } from "./types.js" */
import { toSpan } from "./spans.js";

/** A block that still begins with this many of its characters, in the same node, was edited and not replaced. */
const SAME_OPENING = 80;

/** @param {Span[]} spans */
function longest(spans) {
  return spans.reduce((best, span) => (span.end - span.start > best.end - best.start ? span : best));
}

/**
 * @param {TextRange[]} ranges
 * @param {Reading} reading The one that was checked.
 */
export function spansOf(ranges, reading) {
  return ranges.map((range) => toSpan(range, /** @type {PageBlock} */ (reading.blocks.get(range.block))));
}

/**
 * @param {PassageResult} passage
 * @param {Reading} reading The one that was checked.
 * @returns {Mark}
 */
export function createMark(passage, reading) {
  const spans = spansOf(passage.ranges, reading);
  const { block, start } = longest(spans);
  return { key: `${block.id}:${start}`, passage, spans };
}

/**
 * Whether the page still shows a span's block where it was read.
 * @param {Span} span
 */
export function isIntact({ block: { text, pieces } }) {
  const [{ node, offset, length }] = pieces;
  const opening = (/** @type {string} */ of, /** @type {number} */ from) =>
    of.slice(from, from + Math.min(length, SAME_OPENING)).toWellFormed();
  return node.isConnected && opening(node.data, offset) === opening(text, 0);
}

/**
 * @param {PageBlock} block
 * @param {Reading} reading
 */
function successor(block, reading) {
  const same = reading.blocks.get(block.id);
  if (same) return same;
  const inPlace = reading.byFirstNode.get(block.pieces[0].node);
  return inPlace?.text.startsWith(block.text.slice(0, SAME_OPENING)) ? inPlace : undefined;
}

/**
 * Those of the spans that a later reading still has.
 * @param {Span[]} spans
 * @param {Reading} reading
 * @returns {Span[]}
 */
export function followSpans(spans, reading) {
  return spans.flatMap(({ block: old, start, end }) => {
    const block = successor(old, reading);
    return block && start < block.text.length ? [{ block, start, end: Math.min(end, block.text.length) }] : [];
  });
}

/**
 * The mark in a later reading: a list of one, or of none if its text has gone.
 * @param {Mark} mark
 * @param {Reading} reading
 * @returns {Mark[]}
 */
export function follow(mark, reading) {
  const spans = successor(longest(mark.spans).block, reading) ? followSpans(mark.spans, reading) : [];
  return spans.length ? [{ ...mark, spans }] : [];
}

/**
 * @param {Mark} a
 * @param {Mark} b
 */
export function inReadingOrder({ spans: [a] }, { spans: [b] }) {
  return a.block.position - b.block.position || a.start - b.start;
}
