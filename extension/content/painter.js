/** Draws marks over the text they belong to. Only those in or near the viewport exist at any time. */

/** @import { Line } from "./geometry.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Box, Mark, Span } from "./types.js" */
import { sleep } from "../shared/signals.js";
import { h } from "../ui/dom.js";
import { Exposure } from "./exposure.js";
import { bringIntoView, linesOf, nearView } from "./geometry.js";
import { coalesced, inSlices, nextFrame } from "./slices.js";

const HANDLE_SIZE = 24;
/** Marks this far outside the viewport are drawn ahead, so that they scroll in with their text. */
const AHEAD = 600;
const MANY_MARKS = 100;
/** A transition takes a few frames to begin to move. */
const TRANSITION_START_MS = 100;
/** A survey waits this long, and afterwards rests this many times as long as it took. */
const SURVEY = { waitMs: 150, rest: 20 };
const CONTROLS = "a[href], button, input, select, textarea, label, summary, [role=button], [role=link]";

/**
 * @typedef {object} Drawing
 * @property {Mark} mark
 * @property {HTMLElement} element
 * @property {HTMLElement} handle
 * @property {HTMLElement} lines
 */

/**
 * What is to be drawn, measured in one go with the `origin` of the marks.
 * @typedef {{ pieces: Line[], handle: Box | null, origin: Box }} Layout
 */

/**
 * @param {Element} element
 * @param {MouseEvent} event
 */
function isUnder(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x < right && y >= top && y < bottom && !element.matches(".unseen");
}

/**
 * To the screen's pixels, or the underlines would be blurred, each a little differently.
 * @param {number} length
 */
function snap(length) {
  return Math.round(length * devicePixelRatio) / devicePixelRatio;
}

/**
 * A transform, unlike `top` and `left`, is not reported to the page as a layout shift.
 * @param {{ left: number, top: number }} place
 * @param {Box} origin
 */
function moveTo({ left, top }, origin) {
  return `translate(${snap(left - origin.left)}px, ${snap(top - origin.top)}px)`;
}

/**
 * Give `parent` one child for each piece. Returns whether any has moved.
 * @param {HTMLElement} parent
 * @param {string} name Their class.
 * @param {Layout} layout
 */
function drawPieces(parent, name, { pieces, origin }) {
  const children = /** @type {HTMLCollectionOf<HTMLElement>} */ (parent.children);
  let moved = false;
  while (children.length > pieces.length) children[pieces.length].remove();
  for (const [index, piece] of pieces.entries()) {
    const { style, classList } = children[index] ?? parent.appendChild(h("div", { class: name }));
    const before = style.transform;
    const isCut = piece.bottom < piece.foot - 1;
    classList.toggle("cut", isCut);
    style.transform = moveTo(piece, origin);
    style.width = `${piece.right - piece.left}px`;
    style.height = `${snap(piece.bottom - piece.top + (isCut ? 0 : 1))}px`;
    moved ||= style.transform !== before;
  }
  return moved;
}

export class Painter {
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Map<string, Drawing>} */
  #drawings = new Map();
  /** @type {{ keys: string[], strongest: () => Span[] } | null} */
  #emphasis = null;
  #strongest = h("div");
  #exposure = new Exposure();
  /** @type {Line[]} */
  #drawnPieces = [];
  #nextSearch = 0;
  #paintUntil = 0;
  #overlay;
  #onOpen;
  #signal;
  #survey;

  /**
   * @param {Overlay} overlay
   * @param {(mark: Mark) => void} onOpen
   * @param {AbortSignal} signal
   */
  constructor(overlay, onOpen, signal) {
    this.#overlay = overlay;
    this.#onOpen = onOpen;
    this.#signal = signal;
    this.repaint = coalesced(() => this.#paint(), signal);
    this.#survey = coalesced(() => this.#lookForCovers(), signal);
    overlay.marks.append(this.#strongest);
    // Marks take no pointer events, or the page could find them with elementFromPoint.
    const early = { signal, capture: true, passive: true };
    window.addEventListener("click", (event) => this.#onClick(event), early);
    window.addEventListener("pointermove", (event) => this.#onPoint(event), early);
    const followTransition = () => {
      this.#paintUntil = performance.now() + TRANSITION_START_MS;
      if (this.#drawnPieces.length) this.repaint();
    };
    window.addEventListener("transitionrun", followTransition, early);
  }

  /** @param {Mark[]} marks */
  show(marks) {
    this.#marks = marks;
    this.repaint();
  }

  /** @param {{ keys: string[], strongest: () => Span[] } | null} emphasis The open card's marks and sentences. */
  emphasise(emphasis) {
    this.#emphasis = emphasis;
    this.repaint();
  }

  async #paint() {
    await nextFrame();
    this.#signal.throwIfAborted();
    // Also without marks, so that the overlay's presence tells the page nothing.
    this.#overlay.mount();
    const marks = this.#marks;
    const near = await this.#searchNearView(marks);
    const stops = this.#tabStops(marks);
    const wanted = marks.filter((mark) => near.has(mark) || stops.has(mark) || this.#drawings.has(mark.key));
    const layouts = await inSlices(this.#measure(wanted, stops), this.#signal);
    this.#signal.throwIfAborted();
    const strongest = this.#layOut(this.#emphasis?.strongest() ?? []);

    let moved = drawPieces(this.#strongest, "strong", strongest);
    for (const [key, { element }] of this.#drawings) {
      if (layouts.has(key)) continue;
      element.remove();
      this.#drawings.delete(key);
    }
    // Marks arrive in any order, and the Tab key has to go through them in that of the text.
    let following = null;
    for (const mark of wanted.toReversed()) {
      const layout = layouts.get(mark.key);
      if (!layout) continue;
      const drawing = this.#drawings.get(mark.key) ?? this.#createDrawing(mark);
      if (this.#draw(drawing, mark, layout)) moved = true;
      if (!drawing.element.isConnected) this.#overlay.marks.insertBefore(drawing.element, following);
      following = drawing.element;
    }
    this.#drawnPieces = [...layouts.values()].flatMap((layout) => layout?.pieces ?? []);
    if (this.#drawnPieces.length) this.#survey();
    // No event tells of the steps of a sliding carousel, so text that has just moved is looked at again.
    if (moved || performance.now() < this.#paintUntil) this.repaint();
  }

  async #lookForCovers() {
    await sleep(SURVEY.waitMs, this.#signal);
    const began = performance.now();
    if (await inSlices(this.#exposure.survey(this.#drawnPieces), this.#signal)) this.repaint();
    await sleep(Math.min(2000, SURVEY.rest * (performance.now() - began)), this.#signal);
  }

  /**
   * Among thousands of marks the search is slow, so it rests in proportion while those drawn are kept in place.
   * @param {Mark[]} marks
   * @returns {Promise<Set<Mark>>}
   */
  async #searchNearView(marks) {
    const began = performance.now();
    if (began < this.#nextSearch) {
      this.repaint();
      return new Set();
    }
    const blocksOf = (/** @type {Mark} */ { spans }) => spans.map(({ block }) => block);
    const near = await inSlices(nearView(marks, blocksOf, AHEAD), this.#signal);
    const ended = performance.now();
    this.#nextSearch = marks.length > MANY_MARKS ? ended + 2 * (ended - began) : 0;
    return new Set(near);
  }

  /**
   * The marks that the Tab key can come to next, in either direction. They have a handle even when out of sight.
   * @param {Mark[]} marks
   */
  #tabStops(marks) {
    const { host, focused } = this.#overlay;
    const dialog = host.closest("dialog");
    const reachable = dialog ? marks.filter(({ spans }) => dialog.contains(spans[0].block.pieces[0].node)) : marks;
    const current = [...this.#drawings.values()].find(({ handle }) => handle === focused)?.mark.key;
    const at = reachable.findIndex(({ key }) => key === current);
    return new Set([reachable[0], reachable.at(-1), ...reachable.slice(Math.max(0, at - 1), at + 2)]);
  }

  /**
   * @param {Span[]} spans
   * @returns {Layout}
   */
  #layOut(spans) {
    const pieces = this.#exposure.piecesOf(linesOf(spans), AHEAD);
    return { pieces, handle: null, origin: this.#overlay.marks.getBoundingClientRect() };
  }

  /**
   * All measuring comes before any drawing, so that the page is laid out once.
   * @param {Mark[]} marks
   * @param {Set<Mark | undefined>} stops
   * @returns {Generator<void, Map<string, Layout | null>>}
   */
  *#measure(marks, stops) {
    const layouts = new Map();
    for (const mark of marks) {
      // Text that is being re-rendered keeps its drawing until the page has been read again.
      if (!mark.spans[0].block.pieces[0].node.isConnected) layouts.set(mark.key, null);
      else {
        const layout = this.#layOut(mark.spans);
        layout.handle = this.#exposure.placeBeside(layout.pieces, HANDLE_SIZE);
        if (layout.pieces.length || stops.has(mark)) layouts.set(mark.key, layout);
      }
      yield;
    }
    return layouts;
  }

  /**
   * Returns whether its lines have moved.
   * @param {Drawing} drawing
   * @param {Mark} mark
   * @param {Layout} layout
   */
  #draw(drawing, mark, layout) {
    const { element, handle, lines } = drawing;
    drawing.mark = mark;
    element.classList.toggle("open", Boolean(this.#emphasis?.keys.includes(mark.key)));
    handle.classList.toggle("unseen", !layout.handle);
    handle.style.transform = moveTo(layout.handle ?? layout.pieces[0] ?? { left: 0, top: 0 }, layout.origin);
    return drawPieces(lines, "line", layout);
  }

  /** @param {Mark} mark */
  #createDrawing(mark) {
    const label = `Ghostlight: ${mark.passage.wording?.title ?? "a marked passage"}`;
    const attributes = { class: "handle", title: label, "aria-label": label, "aria-haspopup": "dialog" };
    const handle = h("button", attributes, h("span", { class: "ghost" }));
    const lines = h("div");
    const drawing = { mark, handle, lines, element: h("div", { class: "mark" }, lines, handle) };
    handle.addEventListener("click", () => this.#onOpen(drawing.mark));
    handle.addEventListener("focus", () => {
      // After the browser's own scrolling, which knows only where the handle is.
      if (handle.matches(".unseen:focus-visible")) setTimeout(() => bringIntoView(drawing.mark.spans));
      this.repaint();
    });
    this.#drawings.set(mark.key, drawing);
    return drawing;
  }

  /** @param {PointerEvent} event */
  #onPoint(event) {
    if (!event.isTrusted) return;
    for (const { handle } of this.#drawings.values()) handle.classList.toggle("pointed", isUnder(handle, event));
  }

  /**
   * A plain click on marked text opens its card. Links, controls and selecting work as before.
   * @param {MouseEvent} event
   */
  #onClick(event) {
    if (!event.isTrusted || event.detail !== 1 || this.#overlay.owns(event) || String(getSelection())) return;
    const isControl = event.composedPath().some((target) => target instanceof Element && target.matches(CONTROLS));
    const clicked = [...this.#drawings.values()].find(({ handle, lines }) =>
      [handle, ...lines.children].some((part) => isUnder(part, event)),
    );
    // Many a dialog stops clicks on their way up, so this hears them first and then waits for the page's answer.
    if (clicked && !isControl) setTimeout(() => event.defaultPrevented || this.#onOpen(clicked.mark));
  }
}
