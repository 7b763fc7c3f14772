/** @import { CheckRequest, TextDocument, TextRange } from "./protocol.js" */
import { toCodePoints } from "./offsets.js";

/**
 * A full check of `selection`, with the other blocks as its context.
 * @param {TextDocument} document
 * @param {TextRange[]} selection
 * @returns {CheckRequest}
 */
export function selectionRequest(document, selection) {
  return { document, options: { selection }, priority: "interactive" };
}

/**
 * A full check of a plain text, or of a part of it given in UTF-16 units.
 * @param {string} text
 */
export function textRequest(text, start = 0, end = text.length) {
  const block = { id: "text", text: text.toWellFormed() };
  const range = { block: block.id, start: toCodePoints(text, start), end: toCodePoints(text, end) };
  return selectionRequest({ blocks: [block], kind: "page" }, [range]);
}
