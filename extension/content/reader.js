/** Finds the text that a reader can see, in the order of the rendered tree. It changes nothing in the page. */

/** @import { Hint } from "../shared/protocol.js" */
/** @import { Reading, Scope } from "./types.js" */
import { BlockBuilder } from "./blocks.js";
import { inSlices } from "./slices.js";

const NOT_TEXT = `script, style, noscript, template, svg, math, canvas, video, audio, iframe, object, rt,
  button, input, select, textarea, [role=textbox], [role=searchbox], [role=combobox], [role=listbox], [role=button]`;
const NAVIGATION = "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar], [role=search]";
const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const PHRASE = "span, a, b, i, em, strong, img, sup";
const LONG_PLAIN_TEXT = 1500;
const INLINE = /^(inline|contents|ruby)/;
const KEEPS_LINES = /^(pre|break-spaces)/;

/**
 * An element whose children are being read.
 * @typedef {object} Level
 * @property {Iterator<Node>} children
 * @property {boolean} isBlock
 * @property {boolean} collapsed
 * @property {boolean} showsText
 * @property {boolean} keepsLines
 * @property {Hint | undefined} hint
 */

/**
 * @param {Element} element
 * @returns {Generator<Node>}
 */
function* renderedChildren(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (slotted.length) yield* slotted;
  else if (element instanceof HTMLDetailsElement && !element.open) yield* element.querySelectorAll(":scope > summary");
  else for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) yield child;
}

/**
 * Folded away, or meant for screen readers alone: squeezed into a pixel, or parked far outside the page.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isCollapsed(element, style) {
  if (element === document.body || style.display === "contents" || style.display === "inline") return false;
  const clips = style.overflowY !== "visible";
  if (!clips && style.position !== "absolute") return false;
  const box = element.getBoundingClientRect();
  return (clips && Math.min(box.width, box.height) <= 1) || box.right + scrollX < -2000;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isCode(element, style) {
  if (element.localName === "pre") {
    // Plain text files, standards and list archives are prose in a `pre`. The daemon declines long code by itself.
    const isLongText = !element.querySelector("code") && element.textContent.length > LONG_PLAIN_TEXT;
    return !(isLongText || document.contentType === "text/plain");
  }
  return element.localName === "code" && !INLINE.test(style.display);
}

/**
 * A drop cap, a floating picture or a tooltip has a box of its own, but its paragraph goes on after it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function standsInParagraph(element, style) {
  return (
    (style.float !== "none" || style.position === "absolute") &&
    element.matches(PHRASE) &&
    element.textContent.length < 40
  );
}

/**
 * @param {Element} element
 * @param {Scope} scope
 * @returns {Hint | undefined}
 */
function hintOf(element, { hints, kind }) {
  if (hints?.quote && element.matches(hints.quote)) return "quote";
  if (hints?.signature && element.matches(hints.signature)) return "signature";
  return kind === "page" && element.matches(HEADING) ? "heading" : undefined;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Scope} scope
 */
function isSkipped(element, style, { kind, skip }) {
  if (element.matches(NOT_TEXT) || (element instanceof HTMLElement && element.isContentEditable)) return true;
  if (kind === "page" && (element.matches(NAVIGATION) || isCode(element, style))) return true;
  return Boolean(skip && element.matches(skip)) || style.opacity === "0" || style.contentVisibility === "hidden";
}

/**
 * @param {Scope} scope
 * @returns {Generator<void, Reading>}
 */
function* walk(scope) {
  const builder = new BlockBuilder(scope.kind);
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  /**
   * A stack of our own, since pages nest deeper than recursion would go.
   * @type {Level[]}
   */
  const levels = [];

  /** @param {Element} element */
  function enter(element) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    if (element.localName === "br") return builder.addLineBreak();
    const parent = levels.at(-1);
    const hint = parent?.hint ?? hintOf(element, scope);
    const endsBlock = hint !== parent?.hint || !(INLINE.test(style.display) || standsInParagraph(element, style));
    if (endsBlock) builder.endBlock();
    if (isSkipped(element, style, scope)) return;
    if (element.shadowRoot) shadowRoots.push(element.shadowRoot);
    builder.hint = hint;
    // Many an app lies in a fixed box, inside a wrapper without any height.
    const escapes = style.position === "absolute" || style.position === "fixed";
    const collapsed = (Boolean(parent?.collapsed) && !escapes) || isCollapsed(element, style);
    levels.push({
      children: renderedChildren(element),
      isBlock: endsBlock,
      collapsed,
      showsText: !collapsed && style.visibility === "visible" && Number.parseFloat(style.fontSize) > 1,
      keepsLines: KEEPS_LINES.test(style.whiteSpace),
      hint,
    });
  }

  enter(scope.root);
  for (let level = levels.at(-1); level; level = levels.at(-1)) {
    const { done, value: node } = level.children.next();
    if (done) {
      levels.pop();
      if (level.isBlock) builder.endBlock();
      builder.hint = levels.at(-1)?.hint;
    } else if (node.nodeType === Node.ELEMENT_NODE) enter(/** @type {Element} */ (node));
    else if (node.nodeType === Node.TEXT_NODE && level.showsText) {
      yield* builder.addText(/** @type {Text} */ (node), level.keepsLines);
    }
    yield;
  }
  builder.endBlock();

  const { blocks } = builder;
  return {
    document: { kind: scope.kind, blocks: blocks.map(({ id, text, hint }) => ({ id, text, hint })) },
    blocks: new Map(blocks.map((block) => [block.id, block])),
    byFirstNode: new Map(blocks.map((block) => [block.pieces[0].node, block])),
    shadowRoots,
  };
}

/**
 * @param {Scope} scope
 * @param {AbortSignal} [signal]
 */
export function read(scope, signal) {
  return inSlices(walk(scope), signal);
}
