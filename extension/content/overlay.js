/**
 * Everything that we draw lives in one closed shadow root, in the browser's top layer. The page can see the
 * empty host element, and nothing of what is in it.
 */

import cardStyles from "../ui/card.css" with { type: "text" };
import { h } from "../ui/dom.js";
import themeStyles from "../ui/theme.css" with { type: "text" };
import overlayStyles from "./overlay.css" with { type: "text" };

export class Overlay {
  // A plain div: a page could define a custom element, and reach a closed root through its internals.
  host = h("div", { "data-ghostlight": "" });
  marks = h("div", { class: "marks", popover: "manual" });
  card = h("div", { class: "floating", popover: "manual" });
  #surface = h("div", { class: "theme surface", lang: "en" }, this.marks, this.card);

  constructor() {
    // Unlike a style element, a constructed sheet is not subject to the page's content security policy.
    const styles = new CSSStyleSheet();
    styles.replaceSync(themeStyles + cardStyles + overlayStyles);
    const root = this.host.attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [styles];
    root.append(this.#surface);
  }

  /** Put the overlay in the page, or back in it. */
  mount() {
    // Whatever is outside a modal dialog lies under it and cannot be clicked.
    const parent = document.querySelector("dialog:modal") ?? document.documentElement;
    if (this.host.parentNode !== parent) {
      parent.append(this.host);
      this.marks.showPopover();
    }
    this.#surface.style.zoom = String(1 / parent.currentCSSZoom);
  }
}
