/** Each published method's score, drawn against its usual range for human and for generated text. */

/** @import { MethodRange, Spread } from "../shared/protocol.js" */
import { h } from "./dom.js";
import { describeScore } from "./wording.js";

const METHODS = [
  { key: "spot", name: "SPOT", about: "How often the words depart from what a model would have chosen" },
  { key: "repreguard", name: "RepreGuard", about: "How far the model's inner state leans toward generated text" },
  { key: "ied", name: "IED", about: "A small classifier over how the words follow each other" },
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
  return value.toLocaleString("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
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
    h("b", { title: about }, name),
    h("span", { class: "figure" }, figure(score)),
    h("span", { class: "leaning" }, describeScore(score, range)),
    h(
      "span",
      { class: "scale", role: "img", "aria-label": label, title: label },
      band("human", range),
      band("generated", range),
      dot,
    ),
  );
}

/**
 * @param {Record<string, number>} scores
 * @param {Record<string, MethodRange>} ranges
 */
export function methodsView(scores, ranges) {
  const known = METHODS.filter(({ key }) => ranges[key] && Number.isFinite(scores[key]));
  return h(
    "div",
    { class: "methods" },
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
