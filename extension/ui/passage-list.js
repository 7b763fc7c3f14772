/** The passages of a longer text, each with its verdict and its first words, to choose from. */

/** @import { PassageResult, TextRange } from "../shared/protocol.js" */
import { button, fill, h } from "./dom.js";
import { isSuspect, opening } from "./sentences.js";
import { grouped, plural } from "./wording.js";

const STRENGTH = ["not_checked", "no_sign", "possibly_ai", "likely_ai"];
const MOST_ROWS = 50;

/**
 * The most suspect first, and otherwise in reading order.
 * @param {PassageResult[]} passages
 */
export function byStrength(passages) {
  const strength = (/** @type {PassageResult} */ { verdict, marked }) => STRENGTH.indexOf(verdict) + (marked ? 0.5 : 0);
  return passages.toSorted((a, b) => strength(b) - strength(a));
}

/**
 * @param {(range: TextRange) => string} textOf
 * @param {(passage: PassageResult) => void} onChoose
 */
export function createPassageList(textOf, onChoose) {
  const heading = h("h3");
  const list = h("ol", { class: "jumps" });
  const element = h("div", { class: "passages", hidden: "" }, heading, list);
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();

  /**
   * A row is kept from one answer to the next, and so is the focus on it.
   * @param {PassageResult} passage
   * @param {boolean} isShown
   */
  function row(passage, isShown) {
    const item =
      rows.get(passage.index) ??
      h(
        "li",
        {},
        button("", () => onChoose(passage), { class: "" }),
      );
    rows.set(passage.index, item);
    const chooser = /** @type {HTMLElement} */ (item.firstChild);
    chooser.dataset.verdict = passage.verdict;
    chooser.ariaCurrent = String(isShown);
    fill(chooser, h("b", {}, passage.wording?.title), opening(textOf(passage.ranges[0])));
    return item;
  }

  /**
   * @param {PassageResult[]} passages
   * @param {PassageResult} shown
   */
  function show(passages, shown) {
    element.hidden = passages.length < 2;
    if (element.hidden) return;
    const listed = byStrength(passages).slice(0, MOST_ROWS);
    const suspect = passages.filter(isSuspect).length;
    const cut = passages.length > MOST_ROWS ? `. The ${MOST_ROWS} strongest:` : "";
    heading.textContent = `${plural(passages.length, "passage")}, ${suspect ? grouped(suspect) : "none"} suspect${cut}`;
    const items = listed.sort((a, b) => a.index - b.index).map((passage) => row(passage, passage === shown));
    if (items.some((item, at) => item !== list.children[at])) list.replaceChildren(...items);
  }

  return { element, show };
}
