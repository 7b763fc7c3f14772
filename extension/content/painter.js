/** Draws marks over the text they belong to. Only those in or near the viewport exist at any time. */

/** @import { Box, Mark } from "./types.js" */
/** @import { Overlay } from "./overlay.js" */
import { onAbort, unlessAborted } from "../shared/signals.js";
import { h } from "../ui/dom.js";
import { describeVerdict } from "../ui/wording.js";
import { drawable, enclose, linesOf, nearView } from "./geometry.js";
import { inSlices } from "./slices.js";

const HANDLE_SIZE = 24;
/** Marks this far outside the viewport are drawn ahead, so that they scroll in with their text. */
const AHEAD = 600;
const MANY_MARKS = 100;
const CONTROLS = "a[href], button, input, select, textarea, label, summary, [role=button], [role=link]";

/**
 * @typedef {object} Drawing
 * @property {Mark} mark
 * @property {HTMLElement} element
 * @property {HTMLElement} handle
 * @property {HTMLElement} lines
 */

/**
 * @param {Element} element
 * @param {MouseEvent} event
 */
function isUnder(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x < right && y >= top && y < bottom;
}

/**
 * In the margin before the first line, or after the last where there is no margin.
 * @param {Box[]} lines
 */
function handlePlace(lines) {
  const margin = enclose(lines).left - HANDLE_SIZE - 4;
  const line = margin >= 0 ? lines[0] : lines[lines.length - 1];
  const left = margin >= 0 ? margin : Math.min(line.right + 2, document.documentElement.clientWidth - HANDLE_SIZE);
  return { left, top: (line.top + line.bottom - HANDLE_SIZE) / 2 };
}

/**
 * To the screen's pixels, or the underlines would be blurred, each a little differently.
 * @param {number} length
 */
function snap(length) {
  return Math.round(length * devicePixelRatio) / devicePixelRatio;
}

export class Painter {
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Map<string, Drawing>} */
  #drawings = new Map();
  /** @type {string | undefined} */
  #openKey;
  #stale = false;
  #painting = false;
  #nextSearch = 0;
  #overlay;
  #onOpen;
  #signal;

  /**
   * @param {Overlay} overlay
   * @param {(mark: Mark) => void} onOpen
   * @param {AbortSignal} signal
   */
  constructor(overlay, onOpen, signal) {
    this.#overlay = overlay;
    this.#onOpen = onOpen;
    this.#signal = signal;
    // Marks take no pointer events, or the page could find them with elementFromPoint.
    window.addEventListener("click", (event) => this.#onClick(event), { signal });
    window.addEventListener("pointermove", (event) => this.#onPoint(event), { signal, capture: true, passive: true });
    onAbort(signal, () => overlay.marks.replaceChildren());
  }

  /** @param {Mark[]} marks */
  show(marks) {
    this.#marks = marks;
    this.repaint();
  }

  /** @param {Mark | null} mark The one whose card is open. */
  emphasise(mark) {
    this.#openKey = mark?.key;
    this.repaint();
  }

  repaint() {
    this.#stale = true;
    if (this.#painting) return;
    this.#painting = true;
    requestAnimationFrame(async () => {
      this.#stale = false;
      await this.#paint().catch(unlessAborted(this.#signal));
      this.#painting = false;
      if (this.#stale && !this.#signal.aborted) this.repaint();
    });
  }

  async #paint() {
    this.#signal.throwIfAborted();
    // Also without marks, so that the overlay's presence tells the page nothing.
    this.#overlay.mount();
    const marks = this.#marks;
    const near = await this.#searchNearView(marks);
    const wanted = marks.filter((mark) => near.has(mark) || this.#drawings.has(mark.key));
    const measured = await inSlices(this.#measure(wanted), this.#signal);
    this.#signal.throwIfAborted();

    for (const [key, { element }] of this.#drawings) {
      if (measured.has(key)) continue;
      element.remove();
      this.#drawings.delete(key);
    }
    // Marks arrive in any order, and the Tab key has to go through them in that of the text.
    let following = null;
    for (const mark of wanted.toReversed()) {
      const place = measured.get(mark.key);
      if (!place) continue;
      const { element } = this.#draw(mark, place.lines, place.origin);
      if (!element.isConnected) this.#overlay.marks.insertBefore(element, following);
      following = element;
    }
  }

  /**
   * Among thousands of marks the search is slow, so it rests in proportion while those drawn are kept in place.
   * @param {Mark[]} marks
   * @returns {Promise<Set<Mark>>}
   */
  async #searchNearView(marks) {
    const began = performance.now();
    if (began < this.#nextSearch) {
      this.#stale = true;
      return new Set();
    }
    const blocksOf = (/** @type {Mark} */ { spans }) => spans.map(({ block }) => block);
    const near = await inSlices(nearView(marks, blocksOf, AHEAD), this.#signal);
    const ended = performance.now();
    this.#nextSearch = marks.length > MANY_MARKS ? ended + 2 * (ended - began) : 0;
    return new Set(near);
  }

  /**
   * All measuring comes before any drawing, so that the page is laid out once.
   * @param {Mark[]} marks
   * @returns {Generator<void, Map<string, { lines: Box[], origin: Box } | null>>}
   */
  *#measure(marks) {
    const measured = new Map();
    for (const { key, spans } of marks) {
      // Text that is being re-rendered keeps its drawing until the page has been read again.
      if (!spans[0].block.pieces[0].node.isConnected) measured.set(key, null);
      else {
        const lines = drawable(linesOf(spans), AHEAD);
        if (lines.length) measured.set(key, { lines, origin: this.#overlay.marks.getBoundingClientRect() });
      }
      yield;
    }
    return measured;
  }

  /**
   * @param {Mark} mark
   * @param {Box[]} boxes
   * @param {Box} origin
   */
  #draw(mark, boxes, origin) {
    const drawing = this.#drawings.get(mark.key) ?? this.#createDrawing(mark);
    drawing.mark = mark;
    drawing.element.classList.toggle("open", mark.key === this.#openKey);
    // A transform, unlike `top` and `left`, is not reported to the page as a layout shift.
    /** @param {{ left: number, top: number }} place */
    const moveTo = ({ left, top }) => `translate(${snap(left - origin.left)}px, ${snap(top - origin.top)}px)`;
    drawing.handle.style.transform = moveTo(handlePlace(boxes));
    const lines = /** @type {HTMLCollectionOf<HTMLElement>} */ (drawing.lines.children);
    while (lines.length > boxes.length) lines[boxes.length].remove();
    for (const [index, box] of boxes.entries()) {
      const { style } = lines[index] ?? drawing.lines.appendChild(h("div", { class: "line" }));
      style.transform = moveTo(box);
      style.width = `${box.right - box.left}px`;
      style.height = `${snap(box.bottom - box.top + 1)}px`;
    }
    return drawing;
  }

  /** @param {Mark} mark */
  #createDrawing(mark) {
    const label = `Ghostlight: ${describeVerdict(mark.passage).title}`;
    const attributes = { class: "handle", title: label, "aria-label": label, "aria-haspopup": "dialog" };
    const handle = h("button", attributes, h("span", { class: "ghost" }));
    const lines = h("div");
    const drawing = { mark, handle, lines, element: h("div", { class: "mark" }, lines, handle) };
    handle.addEventListener("click", () => this.#onOpen(drawing.mark));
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
    if (!event.isTrusted || event.defaultPrevented || event.detail !== 1 || String(getSelection())) return;
    const isTaken = (/** @type {EventTarget} */ target) =>
      target === this.#overlay.host || (target instanceof Element && target.matches(CONTROLS));
    if (event.composedPath().some(isTaken)) return;
    for (const { mark, handle, lines } of this.#drawings.values()) {
      if ([handle, ...lines.children].some((part) => isUnder(part, event))) return this.#onOpen(mark);
    }
  }
}
