/** Joins text nodes into paragraphs as they are displayed, and remembers where each character came from. */

/** @import { Hint } from "../shared/protocol.js" */
/** @import { PageBlock, Piece } from "./types.js" */
import { fingerprint } from "../shared/fingerprint.js";

/** White space that is displayed as one space, other than a single space between two words. */
const COLLAPSIBLE = /[ \t\n\r\f]{2,}|[\t\n\r\f]|^ | $/g;

export class BlockBuilder {
  /** @type {PageBlock[]} */
  blocks = [];
  /**
   * Of the text being added. End the block before changing it.
   * @type {Hint | undefined}
   */
  hint;
  /** @type {Map<string, number>} */
  #occurrences = new Map();
  #text = "";
  /** @type {Piece[]} */
  #pieces = [];
  /** What will part the next piece from the last: nothing, a space or a line break. */
  #gap = "";

  /**
   * Yields now and then, since one node can hold a book.
   * @param {Text} node
   * @param {boolean} keepsLines Whether its line breaks are displayed.
   * @returns {Generator<void, void>}
   */
  *addText(node, keepsLines) {
    const { data } = node;
    let from = 0;
    for (const separator of data.matchAll(keepsLines ? /\r?\n/g : COLLAPSIBLE)) {
      this.#addPiece(node, from, data.slice(from, separator.index));
      from = separator.index + separator[0].length;
      if (keepsLines) this.addLineBreak();
      else this.addSpace();
      yield;
    }
    this.#addPiece(node, from, data.slice(from));
  }

  addSpace() {
    this.#gap ||= " ";
  }

  addLineBreak() {
    if (this.#gap === "\n") this.endBlock();
    else this.#gap = "\n";
  }

  endBlock() {
    const text = this.#text;
    if (text) {
      const name = `${this.hint ?? ""}${fingerprint(text)}.${text.length}`;
      const occurrence = this.#occurrences.get(name) ?? 0;
      this.#occurrences.set(name, occurrence + 1);
      this.blocks.push({
        id: `${name}.${occurrence}`,
        text: text.toWellFormed(),
        hint: this.hint,
        position: this.blocks.length,
        pieces: this.#pieces,
      });
    }
    this.#text = this.#gap = "";
    this.#pieces = [];
  }

  /**
   * @param {Text} node
   * @param {number} offset
   * @param {string} text
   */
  #addPiece(node, offset, text) {
    if (!text) return;
    if (!text.trim()) return this.addSpace();
    if (this.#text) this.#text += this.#gap;
    this.#gap = "";
    this.#pieces.push({ node, offset, start: this.#text.length, length: text.length });
    this.#text += text;
  }
}
