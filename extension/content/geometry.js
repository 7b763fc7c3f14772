/** Where text is on the screen. */

/** @import { Box, PageBlock, Span } from "./types.js" */
import { enclose } from "./boxes.js";
import { nodeParts } from "./spans.js";

/**
 * One line of a passage in the block `element`, or a piece of it. `foot` and `height` are the whole line's.
 * @typedef {Box & { element: Element, foot: number, height: number }} Line
 */

/** One range serves all measurements, since every live range slows the page's own changes. */
const ruler = new Range();

/**
 * @param {Text} node
 * @param {number} from
 * @param {number} to
 */
function measure(node, from, to) {
  // The page may have shortened the node since it was read.
  ruler.setStart(node, Math.min(from, node.length));
  ruler.setEnd(node, Math.min(to, node.length));
  return ruler;
}

/**
 * @param {Box} box
 * @param {number} margin
 */
function isNear({ top, bottom }, margin) {
  return bottom > top && bottom > -margin && top < innerHeight + margin;
}

/**
 * The box around the text from the start of one block to the end of a later one.
 * @param {PageBlock} first
 * @param {PageBlock} last
 */
function extent({ pieces: [opening] }, { pieces }) {
  const close = pieces[pieces.length - 1];
  const end = close.offset + close.length;
  if (opening.node === close.node) return measure(opening.node, opening.offset, end).getBoundingClientRect();
  return enclose([
    measure(opening.node, opening.offset, opening.offset + opening.length).getBoundingClientRect(),
    measure(close.node, close.offset, end).getBoundingClientRect(),
  ]);
}

/**
 * The items whose text is within `margin` pixels of the viewport.
 * @template T
 * @param {T[]} items In reading order.
 * @param {(item: T) => PageBlock[]} blocksOf
 * @param {number} margin
 * @returns {Generator<void, T[]>}
 */
export function* nearView(items, blocksOf, margin) {
  if (!items.length) return [];
  const [first] = blocksOf(items[0]);
  const last = /** @type {PageBlock} */ (blocksOf(items[items.length - 1]).at(-1));
  // Measuring any part of a text node costs as much as all of it, so a book in one node is searched by halves.
  if (items.length === 1 || first.pieces[0].node === last.pieces.at(-1)?.node) {
    yield;
    if (!isNear(extent(first, last), margin)) return [];
    if (items.length === 1) return items;
  }
  const half = items.length >> 1;
  const before = yield* nearView(items.slice(0, half), blocksOf, margin);
  return before.concat(yield* nearView(items.slice(half), blocksOf, margin));
}

/**
 * @param {Box} line
 * @param {DOMRect} rect
 */
function continues(line, rect) {
  const middle = rect.top + rect.height / 2;
  const distance = Math.max(rect.left - line.right, line.left - rect.right);
  return middle > line.top && middle < line.bottom && distance < rect.height;
}

/**
 * In the tree as it is rendered.
 * @param {Element | Text} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  return node.assignedSlot ?? node.parentElement ?? Reflect.get(node.getRootNode(), "host") ?? null;
}

/**
 * The block that a node's text is laid out in.
 * @param {Element | Text} node
 * @returns {Element}
 */
function blockOf(node) {
  const parent = parentOf(node) ?? document.documentElement;
  return /^(inline|contents|ruby)$/.test(getComputedStyle(parent).display) ? blockOf(parent) : parent;
}

/** @param {Span[]} spans */
export function linesOf(spans) {
  /** @type {Line[]} */
  const lines = [];
  for (const { node, from, to } of spans.flatMap(nodeParts)) {
    if (!node.isConnected) continue;
    const element = blockOf(node);
    for (const rect of measure(node, from, to).getClientRects()) {
      const { left, top, right, bottom, width, height } = rect;
      const line = lines.at(-1);
      if (!width) continue;
      if (line?.element === element && continues(line, rect)) {
        line.left = Math.min(line.left, left);
        line.right = Math.max(line.right, right);
      } else lines.push({ left, top, right, bottom, element, foot: bottom, height });
    }
  }
  return lines;
}

/**
 * Scroll a passage high into the viewport, which leaves room for its card below it.
 * @param {Span[]} spans
 */
export function bringIntoView(spans) {
  const [first] = linesOf(spans);
  if (!first) return;
  first.element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // One element can hold many screens of paragraphs, so its middle may be far from this one.
  for (let pane = /** @type {Element | null} */ (first.element); pane; pane = parentOf(pane)) {
    const scrolls = pane === document.scrollingElement || /auto|scroll/.test(getComputedStyle(pane).overflowY);
    if (scrolls) {
      const top = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
      pane.scrollBy({ top: linesOf(spans)[0].top - top - pane.clientHeight / 5, behavior: "instant" });
    }
    if (getComputedStyle(pane).position === "fixed") break;
  }
}
