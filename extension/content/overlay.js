/**
 * Everything that we draw lives in one closed shadow root, in the browser's top layer. The page can see the
 * empty host element, and nothing of what is in it.
 */

import { onAbort } from "../shared/signals.js";
import cardStyles from "../ui/card.css" with { type: "text" };
import { h } from "../ui/dom.js";
import themeStyles from "../ui/theme.css" with { type: "text" };
import overlayStyles from "./overlay.css" with { type: "text" };

/** To the page these would all come from one stray `div`, which its shortcuts, dialogs and focus traps act on. */
const SHIELDED = `keydown keyup keypress pointerdown pointerup mousedown mouseup touchstart touchmove touchend wheel
  click focusin focusout`.split(/\s+/);

export class Overlay {
  // A plain div: a page could define a custom element, and reach a closed root through its internals.
  host = h("div", { "data-ghostlight": "" });
  marks = h("div", { class: "marks", popover: "manual" });
  card = h("div", { class: "floating", popover: "manual" });
  #surface = h("div", { class: "theme surface", lang: "en" }, this.marks, this.card);

  #root = this.host.attachShadow({ mode: "closed" });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    // Unlike a style element, a constructed sheet is not subject to the page's content security policy.
    const styles = new CSSStyleSheet();
    styles.replaceSync(themeStyles + cardStyles + overlayStyles);
    this.#root.adoptedStyleSheets = [styles];
    this.#root.append(this.#surface);
    const early = { signal, capture: true, passive: true };
    for (const type of SHIELDED) window.addEventListener(type, (event) => this.#shield(event), early);
    onAbort(signal, () => this.host.remove());
  }

  get focused() {
    return this.#root.activeElement;
  }

  /**
   * Whether an event that the window heard is for something of ours.
   * @param {Event} event
   */
  owns(event) {
    return event.composedPath()[0] === this.host;
  }

  /**
   * Stopping an event at the window leaves its default action, but keeps it from our own buttons too.
   * @param {Event} event
   */
  #shield(event) {
    const comesToUs = event.type === "focusout" && Reflect.get(event, "relatedTarget") === this.host;
    if (!event.isTrusted || !(this.owns(event) || comesToUs)) return;
    event.stopPropagation();
    if (event.type !== "click") return;
    const { detail, clientX, clientY } = /** @type {MouseEvent} */ (event);
    const target = detail ? this.#root.elementFromPoint(clientX, clientY) : this.focused;
    if (target?.getRootNode() === this.#root) target.dispatchEvent(new Event("click", { bubbles: true }));
  }

  /** Put the overlay in the page, or back in it. */
  mount() {
    // Whatever is outside a modal dialog lies under it and cannot be clicked.
    const parent = document.querySelector("dialog:modal") ?? document.documentElement;
    if (this.host.parentNode !== parent) {
      parent.append(this.host);
      this.marks.showPopover();
      if (this.card.firstChild) this.card.showPopover();
    }
    this.#surface.style.zoom = String(1 / parent.currentCSSZoom);
  }
}
