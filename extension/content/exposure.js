/** Which parts of a line can be seen: those inside its scrollers, and under nothing else. */

/** @import { Line } from "./geometry.js" */
/** @import { Box } from "./types.js" */
import { enclose, hasArea, intersect, subtract } from "./boxes.js";
import { parentOf } from "./geometry.js";

const TRANSPARENT = "rgba(0, 0, 0, 0)";
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
/** Between the points of a survey along one line. Those of the next line lie half-way. */
const SURVEY_STEP = 96;

/**
 * What an element's content is cut off at.
 * @param {Element | null} element
 * @returns {Box}
 */
export function clipOf(element) {
  if (!element || element === document.documentElement) return EVERYWHERE;
  const { position, display, overflowX, overflowY } = getComputedStyle(element);
  const escapes = (position === "absolute" || position === "fixed") && element instanceof HTMLElement;
  const outer = clipOf(escapes ? element.offsetParent : parentOf(element));
  if ((overflowX === "visible" && overflowY === "visible") || display === "inline" || display === "contents") {
    return outer;
  }
  // The body's overflow is the viewport's, unless the root has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return outer;
  const box = element.getBoundingClientRect();
  const scale = box.width / (Reflect.get(element, "offsetWidth") || box.width || 1);
  const [left, top] = [box.left + scale * element.clientLeft, box.top + scale * element.clientTop];
  return intersect(outer, {
    ...EVERYWHERE,
    ...(overflowX !== "visible" && { left, right: left + scale * element.clientWidth }),
    ...(overflowY !== "visible" && { top, bottom: top + scale * element.clientHeight }),
  });
}

/** @param {CSSStyleDeclaration} style */
function isFilled({ backgroundColor, backgroundImage, backdropFilter }) {
  return backgroundColor !== TRANSPARENT || backgroundImage !== "none" || backdropFilter !== "none";
}

/** @param {Element} element */
function paints(element) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  if (element.matches("img, svg, video, iframe, canvas, embed, object")) return true;
  const backdrop = getComputedStyle(element, "::before");
  return isFilled(getComputedStyle(element)) || (backdrop.position === "absolute" && isFilled(backdrop));
}

/**
 * One hit test: whether a point reaches the element that holds the text, and what is painted above it there.
 * @param {Element} element
 * @param {Box} around The point is its middle.
 */
function probe(element, { left, top, right, bottom }) {
  if (!element.isConnected) return { reached: false, covers: [] };
  const root = /** @type {Document} */ (element.getRootNode());
  const stack = root.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
  const holders = new Set();
  for (let holder = /** @type {Element | null} */ (element); holder; holder = parentOf(holder)) holders.add(holder);
  const reached = stack.includes(element);
  const depth = reached ? stack.indexOf(element) : stack.findIndex((found) => holders.has(found));
  const isInText = (/** @type {Element} */ found) =>
    element.contains(found) && /static|relative/.test(getComputedStyle(found).position);
  return {
    reached: reached || getComputedStyle(element).pointerEvents === "none",
    covers: stack.slice(0, depth).filter((found) => !holders.has(found) && !isInText(found) && paints(found)),
  };
}

/**
 * @template {Box} T
 * @param {T[]} boxes
 * @param {Box} bounds
 * @returns {T[]}
 */
function cutTo(boxes, bounds) {
  return boxes.map((box) => ({ ...box, ...intersect(box, bounds) })).filter(hasArea);
}

/** @param {number} margin */
function viewport(margin) {
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  return { left: 0, top: -margin, right: clientWidth, bottom: clientHeight + margin };
}

/**
 * Hit tests are dear. So each drawing makes a few, at the text's corners and where a known cover lies, and a
 * survey looks for other covers now and then.
 */
export class Exposure {
  /** @type {Set<Element>} */
  #covers = new Set();

  /**
   * The pieces worth drawing: those that can be seen, and those within `margin` that scrolling is about to bring.
   * @param {Line[]} lines Of one passage.
   * @param {number} margin
   */
  piecesOf(lines, margin) {
    const clipped = [...Map.groupBy(lines, ({ element }) => element)].flatMap(([element, own]) => {
      const near = cutTo(own, viewport(margin));
      const isShown = near.length && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      return isShown ? cutTo(near, clipOf(element)) : [];
    });
    const shown = cutTo(clipped, viewport(0));
    if (!shown.length) return clipped;
    const ends = [...new Set([shown[0], shown[shown.length - 1]])].flatMap((line) => [
      { ...line, right: Math.min(line.right, line.left + 8) },
      { ...line, left: Math.max(line.left, line.right - 8) },
    ]);
    const underKnown = [...this.#covers].flatMap((cover) => cutTo(shown, cover.getBoundingClientRect()).slice(0, 1));
    const probes = [...ends, ...underKnown].map((part) => probe(part.element, part));
    // Text that no pointer reaches is inert behind a dialog, or cut off by something other than a scroller.
    let pieces = probes.every(({ reached }) => reached)
      ? clipped
      : shown.filter((line) => probe(line.element, line).reached);
    for (const cover of new Set(probes.flatMap(({ covers }) => covers))) {
      this.#covers.add(cover);
      const hole = cover.getBoundingClientRect();
      pieces = pieces.flatMap((piece) => subtract(piece, hole));
    }
    return pieces;
  }

  /**
   * Where a square of `size` can stand: in the margin before the text, or else after its end. Null if neither is free.
   * @param {Line[]} pieces
   * @param {number} size
   */
  placeBeside(pieces, size) {
    const whole = pieces.filter(({ top, bottom, height }) => bottom - top > height - 1);
    if (!whole.length) return null;
    const last = whole[whole.length - 1];
    /** @type {(line: Line, left: number) => Line} */
    const square = (line, left) => {
      const top = (line.top + line.bottom - size) / 2;
      return { ...line, left, top, right: left + size, bottom: top + size };
    };
    /** @param {Line} place */
    const isFree = (place) => {
      const { left, right } = intersect(clipOf(place.element), viewport(0));
      return place.left >= left && place.right <= right && !probe(place.element, place).covers.length;
    };
    return [square(whole[0], enclose(whole).left - size - 4), square(last, last.right + 2)].find(isFree) ?? null;
  }

  /**
   * Returns whether it found a cover that was not known.
   * @param {Line[]} pieces Those that are drawn.
   * @returns {Generator<void, boolean>}
   */
  *survey(pieces) {
    const isInView = (/** @type {Element} */ cover) => cutTo([viewport(0)], cover.getBoundingClientRect()).length;
    this.#covers = new Set([...this.#covers].filter(isInView));
    const known = this.#covers.size;
    for (const [row, line] of cutTo(pieces, viewport(0)).entries()) {
      for (let x = line.left + (SURVEY_STEP / 4) * (row % 2 ? 3 : 1); x < line.right; x += SURVEY_STEP) {
        for (const cover of probe(line.element, { ...line, left: x, right: x }).covers) this.#covers.add(cover);
        yield;
      }
    }
    return this.#covers.size > known;
  }
}
