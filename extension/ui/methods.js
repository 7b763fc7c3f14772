/** Each published method's score, drawn against its usual range for human and for generated text. */

/** @import { Methods } from "../shared/messages.js" */
/** @import { MethodRange, Scores, Spread } from "../shared/protocol.js" */
import { h } from "./dom.js";
import { describeScore } from "./wording.js";

/** @type {{ key: keyof Scores, name: string, about: string }[]} */
const METHODS = [
  { key: "spot", name: "SPOT", about: "How far the words are from a model's first guesses" },
  { key: "repreguard", name: "RepreGuard", about: "How a model's inner state reacts to reading it" },
  { key: "ied", name: "IED", about: "The pattern of common and rare words" },
];
/** Room at each end of the scale, as a share of it. */
const PADDING = 0.12;

/**
 * Where a value lies on a method's scale, from 0 to 100, with generated text to the right.
 * @param {number} value
 * @param {MethodRange} range
 */
export function scalePosition(value, { human, generated }) {
  const [low, high] = [Math.min(...human, ...generated), Math.max(...human, ...generated)];
  const share = high > low ? (value - low) / (high - low) : 0.5;
  const turned = generated[1] >= human[1] ? share : 1 - share;
  return 100 * Math.min(1, Math.max(0, PADDING + turned * (1 - 2 * PADDING)));
}

/**
 * @param {"human" | "generated"} side
 * @param {MethodRange} range
 */
function band(side, range) {
  const ends = range[side].map((value) => scalePosition(value, range));
  const element = h("span", { class: `band ${side}` });
  element.style.left = `${Math.min(...ends)}%`;
  element.style.right = `${100 - Math.max(...ends)}%`;
  return element;
}

/** @param {number} value */
function figure(value) {
  return value.toPrecision(3);
}

/** @param {Spread} spread */
function extent([low, , high]) {
  return `${figure(low)} to ${figure(high)}`;
}

/**
 * @param {(typeof METHODS)[number]} method
 * @param {number} score
 * @param {MethodRange} range
 */
function row({ name, about }, score, range) {
  const dot = h("span", { class: "dot" });
  dot.style.left = `${scalePosition(score, range)}%`;
  const label = `Human text scores ${extent(range.human)}, generated text ${extent(range.generated)}`;
  return h(
    "li",
    { class: "method" },
    h("span", {}, h("b", {}, name), " ", h("span", { class: "figure" }, figure(score))),
    h(
      "span",
      { class: "scale", role: "img", "aria-label": label, title: label },
      band("human", range),
      band("generated", range),
      dot,
    ),
    h("span", { class: "leaning" }, describeScore(score, range)),
    h("span", { class: "about" }, about),
  );
}

/**
 * @param {Scores} scores
 * @param {Methods} ranges
 */
export function methodsView(scores, ranges) {
  const known = METHODS.filter(({ key }) => ranges[key] && Number.isFinite(scores[key]));
  return h(
    "div",
    { class: "methods" },
    h("h3", {}, "Three published methods"),
    h("p", { class: "about" }, "Not used in the verdict, and often wrong alone."),
    h("ul", {}, ...known.map((method) => row(method, scores[method.key], ranges[method.key]))),
    h(
      "p",
      { class: "legend" },
      h("span", {}, h("i", { class: "band human" }), "human range"),
      h("span", {}, h("i", { class: "band generated" }), "generated range"),
      h("span", {}, h("i", { class: "dot" }), "this text"),
    ),
  );
}
