/** Shows the card over the page, beside the text that it is about, for as long as that text can be seen. */

/** @import { CardOptions } from "../ui/card.js" */
/** @import { CheckRequest } from "../shared/protocol.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Box } from "./types.js" */
import { tellBackground } from "../shared/client.js";
import { onAbort } from "../shared/signals.js";
import { createCard } from "../ui/card.js";
import { hasArea, intersect, placeCard } from "./boxes.js";
import { coalesced, nextFrame } from "./slices.js";

const SMALLEST_FRAME = { width: 300, height: 280 };
/** No event tells a frame that its parent has scrolled, or a page that is not scanned that its text has changed. */
const LOOK_MS = 200;
/** Text that is being rendered again is missing until the page has been read again, which a busy computer delays. */
const GRACE_MS = { missing: 1200, outOfView: 350 };

function canHoldCard() {
  const hasRoom = innerWidth >= SMALLEST_FRAME.width && innerHeight >= SMALLEST_FRAME.height;
  // An SVG document would not display it, and in design mode the whole document is someone's draft.
  return hasRoom && document.documentElement instanceof HTMLElement && document.designMode !== "on";
}

/**
 * The part of this frame that is on the screen. A frame can be many screens tall.
 * @param {Element} viewport
 * @returns {Promise<Box>}
 */
async function visibleArea(viewport) {
  if (window === window.top) return viewport.getBoundingClientRect();
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([{ intersectionRect }]) => {
      observer.disconnect();
      resolve(intersectionRect);
    });
    observer.observe(viewport);
  });
}

export class FloatingCard {
  /** @type {AbortController | undefined} */
  #showing;
  #overlay;
  #onLayout;
  #signal;

  /**
   * @param {Overlay} overlay
   * @param {() => void} onLayout Called when the text of the open card has moved.
   * @param {AbortSignal} signal
   */
  constructor(overlay, onLayout, signal) {
    this.#overlay = overlay;
    this.#onLayout = onLayout;
    this.#signal = signal;
    onAbort(signal, () => this.close());
  }

  close() {
    this.#showing?.abort();
  }

  /**
   * @param {CheckRequest} request
   * @param {() => Box | null} locate Where its text is now, or null if that has gone.
   * @param {Omit<CardOptions, "signal">} options
   */
  open(request, locate, options) {
    this.close();
    if (this.#signal.aborted) return;
    if (!canHoldCard()) return void tellBackground({ type: "open-window", request });

    this.#showing = new AbortController();
    const { signal } = this.#showing;
    const overlay = this.#overlay;
    const focused = /** @type {HTMLElement | null} */ (overlay.focused ?? document.activeElement);
    const closeAndReturn = () => {
      this.close();
      focused?.focus({ preventScroll: true });
    };
    const card = createCard(request, { ...options, signal, onClose: closeAndReturn });
    card.setAttribute("role", "dialog");
    overlay.mount();
    overlay.card.replaceChildren(card);
    overlay.card.showPopover();
    card.focus({ preventScroll: true });
    this.#keepBeside(card, locate, signal);

    const listening = { signal, capture: true };
    window.addEventListener("pointerdown", (event) => overlay.owns(event) || this.close(), listening);
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      closeAndReturn();
    };
    window.addEventListener("keydown", onKey, listening);
    onAbort(signal, () => {
      if (overlay.host.isConnected) overlay.card.togglePopover(false);
      overlay.card.replaceChildren();
      options.onClose?.();
    });
  }

  /**
   * @param {HTMLElement} card
   * @param {() => Box | null} locate
   * @param {AbortSignal} signal
   */
  #keepBeside(card, locate, signal) {
    // Text that is out of view from the start, as a selection may be, does not close its card.
    let lastSeen = Number.POSITIVE_INFINITY;
    let misses = 0;
    let lastPlace = "";
    const place = coalesced(async () => {
      await nextFrame();
      const area = await visibleArea(this.#overlay.card);
      signal.throwIfAborted();
      const found = locate();
      const text = found && hasArea(intersect(found, area)) ? intersect(found, area) : null;
      misses = text ? 0 : misses + 1;
      const grace = found ? GRACE_MS.outOfView : GRACE_MS.missing;
      if (text) lastSeen = performance.now();
      else if (misses > 1 && performance.now() > lastSeen + grace) return this.close();
      else if (lastPlace && Number.isFinite(lastSeen)) return;
      const { left, top, width, maxHeight } = placeCard(text ?? area, area, card.offsetHeight);
      Object.assign(card.style, {
        opacity: 1,
        translate: `${Math.round(left)}px ${Math.round(top)}px`,
        width: `${Math.floor(width)}px`,
        maxHeight: `${Math.floor(maxHeight)}px`,
      });
      if (lastPlace !== JSON.stringify(text)) this.#onLayout();
      lastPlace = JSON.stringify(text);
    }, signal);
    const resizes = new ResizeObserver(place);
    resizes.observe(card);
    const timer = setInterval(place, LOOK_MS);
    for (const type of ["scroll", "resize"]) window.addEventListener(type, place, { signal, capture: true });
    onAbort(signal, () => {
      resizes.disconnect();
      clearInterval(timer);
    });
  }
}
