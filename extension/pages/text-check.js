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
  const attributes = { rows: "4", spellcheck: "false", autocomplete: "off", placeholder: "Paste a paragraph or more" };
  const box = h("textarea", { ...attributes, "aria-label": "Text to check" });
  const answer = h("div");
  let running = new AbortController();

  function clear() {
    running.abort();
    running = new AbortController();
    answer.replaceChildren();
  }

  /** @param {CheckRequest} request */
  function check(request) {
    clear();
    answer.replaceChildren(createCard(request, { signal: running.signal }));
    answer.scrollIntoView({ block: "nearest" });
  }

  function checkBox() {
    if (box.value.trim()) return check(textRequest(box.value));
    clear();
    box.focus();
  }

  const form = [box, button("Check", checkBox)];
  element.classList.add("stack");
  element.append(...(first ? [answer, ...form] : [...form, answer]));
  if (first) check(first);
}
