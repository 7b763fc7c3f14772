/** Between the daemon's ranges, a block's text and the text nodes behind it. */

/** @import { TextRange } from "../shared/protocol.js" */
/** @import { PageBlock, Span } from "./types.js" */
import { toCodePoints, toUnits } from "../shared/offsets.js";

/**
 * @param {TextRange} range
 * @param {PageBlock} block
 * @returns {Span}
 */
export function toSpan({ start, end }, block) {
  return { block, start: toUnits(block.text, start), end: toUnits(block.text, end) };
}

/**
 * @param {Span} span
 * @returns {TextRange}
 */
export function toRange({ block, start, end }) {
  return { block: block.id, start: toCodePoints(block.text, start), end: toCodePoints(block.text, end) };
}

/**
 * @param {Span} a
 * @param {Span} b
 */
export function overlap(a, b) {
  return a.block.id === b.block.id && a.start < b.end && b.start < a.end;
}

/** @param {Span} span */
export function textOf({ block, start, end }) {
  return block.text.slice(start, end);
}

/**
 * What `taken` leave of a block.
 * @param {PageBlock} block
 * @param {Span[]} taken In this block, in order.
 * @returns {Span[]}
 */
export function restOf(block, taken) {
  const starts = [0, ...taken.map(({ end }) => end)];
  const gaps = starts.map((start, at) => ({ block, start, end: taken[at]?.start ?? block.text.length }));
  return gaps.filter((gap) => textOf(gap).trim());
}

/**
 * The part of each text node that a span covers.
 * @param {Span} span
 */
export function nodeParts({ block, start, end }) {
  /** @type {{ node: Text, from: number, to: number }[]} */
  const parts = [];
  for (const piece of block.pieces) {
    if (piece.start >= end) break;
    if (piece.start + piece.length <= start) continue;
    const to = piece.offset + Math.min(piece.length, end - piece.start);
    const last = parts.at(-1);
    if (last?.node === piece.node) last.to = to;
    else parts.push({ node: piece.node, from: piece.offset + Math.max(0, start - piece.start), to });
  }
  return parts;
}
