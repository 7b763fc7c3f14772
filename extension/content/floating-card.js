/** Shows the card over the page, beside the text that it is about. */

/** @import { CardOptions } from "../ui/card.js" */
/** @import { CheckRequest } from "../shared/protocol.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Box } from "./types.js" */
import { tellBackground } from "../shared/client.js";
import { onAbort } from "../shared/signals.js";
import { createCard } from "../ui/card.js";

const GAP = 12;
const SMALLEST_FRAME = { width: 300, height: 280 };

/**
 * Beside the anchor, or else below or above it, and always inside the viewport.
 * @param {Box} anchor
 * @param {{ width: number, height: number }} card
 * @param {{ width: number, height: number }} viewport
 */
function placeCard(anchor, card, viewport) {
  const [lastLeft, lastTop] = [viewport.width - card.width - GAP, viewport.height - card.height - GAP];
  const [right, below, above] = [anchor.right + GAP, anchor.bottom + GAP, anchor.top - card.height - GAP];
  let place = { left: right, top: anchor.top };
  if (right > lastLeft && below <= lastTop) place = { left: anchor.left, top: below };
  else if (right > lastLeft && above >= GAP) place = { left: anchor.left, top: above };
  return { left: Math.max(GAP, Math.min(place.left, lastLeft)), top: Math.max(GAP, Math.min(place.top, lastTop)) };
}

function canHoldCard() {
  const hasRoom = innerWidth >= SMALLEST_FRAME.width && innerHeight >= SMALLEST_FRAME.height;
  // An SVG document would not display it, and in design mode the whole document is someone's draft.
  return hasRoom && document.documentElement instanceof HTMLElement && document.designMode !== "on";
}

export class FloatingCard {
  /** @type {AbortController | undefined} */
  #showing;
  #overlay;
  #signal;

  /**
   * @param {Overlay} overlay
   * @param {AbortSignal} signal
   */
  constructor(overlay, signal) {
    this.#overlay = overlay;
    this.#signal = signal;
    onAbort(signal, () => this.close());
  }

  close() {
    this.#showing?.abort();
  }

  /**
   * @param {CheckRequest} request
   * @param {Box} anchor
   * @param {Pick<CardOptions, "known" | "onDismiss" | "onClose">} options
   */
  open(request, anchor, { known, onDismiss, onClose }) {
    this.close();
    if (this.#signal.aborted) return;
    if (!canHoldCard()) {
      tellBackground({ type: "open-window", request });
      return onClose?.();
    }

    this.#showing = new AbortController();
    const { signal } = this.#showing;
    const { card: frame, host } = this.#overlay;
    const { activeElement } = /** @type {ShadowRoot} */ (frame.getRootNode());
    const focused = /** @type {HTMLElement | null} */ (activeElement ?? document.activeElement);
    const closeAndReturn = () => {
      this.close();
      focused?.focus({ preventScroll: true });
    };
    const dismissAndClose = () => {
      closeAndReturn();
      onDismiss?.();
    };
    const card = createCard(request, {
      signal,
      known,
      onClose: closeAndReturn,
      onDismiss: onDismiss && dismissAndClose,
    });
    card.setAttribute("role", "dialog");
    this.#overlay.mount();
    frame.replaceChildren(card);
    frame.showPopover();

    const place = () => {
      const viewport = { width: Math.min(innerWidth, document.documentElement.clientWidth), height: innerHeight };
      const { left, top } = placeCard(anchor, card.getBoundingClientRect(), viewport);
      frame.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    };
    place();
    card.focus({ preventScroll: true });
    const resizes = new ResizeObserver(place);
    resizes.observe(card);
    const listening = { signal, capture: true };
    window.addEventListener("resize", place, listening);
    window.addEventListener("pointerdown", (event) => event.composedPath().includes(host) || this.close(), listening);
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      closeAndReturn();
    };
    window.addEventListener("keydown", onKey, listening);
    onAbort(signal, () => {
      resizes.disconnect();
      frame.togglePopover(false);
      frame.replaceChildren();
      onClose?.();
    });
  }
}
