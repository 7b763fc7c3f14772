/** A box to paste text into, and the card that answers. */

/** @import { CheckRequest } from "../shared/protocol.js" */
import { textRequest } from "../shared/text-request.js";
import { createCard } from "../ui/card.js";
import { button, h } from "../ui/dom.js";

/**
 * @param {HTMLElement} element
 * @param {CheckRequest | null} [first] A check to begin with.
 */
export function showTextCheck(element, first) {
  // No spell check, which some browsers do in the cloud, and no autocomplete, which stores what was typed.
  const attributes = { rows: "4", spellcheck: "false", autocomplete: "off", placeholder: "Paste 40 words or more" };
  const box = h("textarea", { ...attributes, "aria-label": "Text to check" });
  const answer = h("div");
  let running = new AbortController();

  /** @param {CheckRequest} request */
  function check(request) {
    running.abort();
    running = new AbortController();
    answer.replaceChildren(createCard(request, { signal: running.signal }));
    answer.scrollIntoView({ block: "nearest" });
  }

  const form = [box, button("Check", () => (box.value.trim() ? check(textRequest(box.value)) : box.focus()))];
  element.classList.add("stack");
  element.append(...(first ? [answer, ...form] : [...form, answer]));
  if (first) check(first);
}
