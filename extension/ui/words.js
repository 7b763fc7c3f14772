/** The token view: each word shaded by how well the surrogate model guessed it. */

/** @import { Word } from "../shared/protocol.js" */
import { h } from "./dom.js";
import { grouped } from "./wording.js";

const SHADES = [
  { below: 1, name: "first", label: "first guess" },
  { below: 10, name: "ten", label: "top 10" },
  { below: 100, name: "hundred", label: "top 100" },
  { below: Number.POSITIVE_INFINITY, name: "rare", label: "unexpected" },
];

/** @param {Word} word */
function shaded({ text, rank }) {
  const shade = SHADES.find(({ below }) => rank < below)?.name;
  return h("span", { class: `word ${shade}`, title: `Guess number ${grouped(rank + 1)}` }, text.trim());
}

/** @param {Word[]} words */
export function wordsView(words) {
  return h(
    "div",
    {},
    h("p", { class: "legend" }, ...SHADES.map(({ name, label }) => h("span", { class: `word ${name}` }, label))),
    h("p", { class: "words" }, ...words.flatMap((word) => [shaded(word), " "])),
  );
}
