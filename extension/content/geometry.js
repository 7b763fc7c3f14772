/** Where text is on the screen, and whether it can be seen there. */

/** @import { Box, PageBlock, Span } from "./types.js" */
import { nodeParts } from "./spans.js";

/**
 * One line of a passage, and a point of it that lies on the text of `element`.
 * @typedef {Box & { element: Element, x: number, y: number }} Line
 */

const TRANSPARENT = "rgba(0, 0, 0, 0)";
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
 * The element that a node's text is laid out in.
 * @param {Node} node
 * @returns {Element}
 */
function boxOf(node) {
  const parent = node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host;
  return getComputedStyle(parent).display === "contents" ? boxOf(parent) : parent;
}

/** @param {Span[]} spans */
export function linesOf(spans) {
  /** @type {Line[]} */
  const lines = [];
  for (const { node, from, to } of spans.flatMap(nodeParts)) {
    if (!node.isConnected) continue;
    const element = boxOf(node);
    for (const rect of measure(node, from, to).getClientRects()) {
      const { left, top, right, bottom, width, height } = rect;
      const line = lines.at(-1);
      if (!width) continue;
      if (line && continues(line, rect)) {
        line.left = Math.min(line.left, left);
        line.right = Math.max(line.right, right);
      } else lines.push({ left, top, right, bottom, element, x: left + width / 2, y: top + height / 2 });
    }
  }
  return lines;
}

/** @param {Element} element */
function paints(element) {
  const style = getComputedStyle(element);
  const filled = style.backgroundColor !== TRANSPARENT || style.backgroundImage !== "none";
  return (
    (filled || element.matches("img, video, iframe, canvas")) && element.checkVisibility({ opacityProperty: true })
  );
}

/**
 * False for a line that is scrolled out of its pane, or lies under a sticky header or a dialog.
 * @param {Line} line
 */
function isExposed({ element, x, y }) {
  const stack = /** @type {Document} */ (element.getRootNode()).elementsFromPoint(x, y);
  const depth = stack.indexOf(element);
  if (depth < 0 && getComputedStyle(element).pointerEvents !== "none") return false;
  return !(depth < 0 ? stack : stack.slice(0, depth)).some((above) => !above.contains(element) && paints(above));
}

/**
 * The lines worth drawing: those in view and exposed, and those within `margin` that scrolling is about to bring.
 * @param {Line[]} lines
 * @param {number} margin
 */
export function drawable(lines, margin) {
  const onScreen = (/** @type {Line} */ { x, y }) => x >= 0 && x < innerWidth && y >= 0 && y < innerHeight - 1;
  const near = lines.filter((line) => isNear(line, margin));
  const shown = near.filter(onScreen);
  // Hit tests are dear, and three clear lines vouch for the rest.
  const samples = new Set([shown[0], shown[shown.length >> 1], shown[shown.length - 1]]);
  if (!shown.length || [...samples].every(isExposed)) return near;
  return shown.filter(isExposed);
}

/**
 * @param {Box[]} boxes
 * @returns {Box}
 */
export function enclose(boxes) {
  return boxes.reduce((all, box) => ({
    left: Math.min(all.left, box.left),
    top: Math.min(all.top, box.top),
    right: Math.max(all.right, box.right),
    bottom: Math.max(all.bottom, box.bottom),
  }));
}

/**
 * Scroll a passage high into the viewport, which leaves room for its card below it.
 * @param {Span[]} spans
 */
export function bringIntoView(spans) {
  const [first] = linesOf(spans);
  if (!first) return;
  first.element.scrollIntoView({ block: "center", behavior: "instant" });
  // One element can hold many screens of paragraphs, so its middle may be far from this one.
  for (let pane = /** @type {Element | null} */ (first.element); pane; pane = pane.parentElement) {
    const scrolls = pane === document.scrollingElement || /auto|scroll/.test(getComputedStyle(pane).overflowY);
    if (!scrolls) continue;
    const top = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
    pane.scrollBy({ top: linesOf(spans)[0].top - top - pane.clientHeight / 5, behavior: "instant" });
  }
}
