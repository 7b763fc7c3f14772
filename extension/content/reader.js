/** Finds the text that a reader can see, in the order of the rendered tree. It changes nothing in the page. */

/** @import { Block, Hint } from "../shared/protocol.js" */
/** @import { Reading, Scope } from "./types.js" */
/** @import { Holder, PlacedBlock } from "./voices.js" */
import { BlockBuilder } from "./blocks.js";
import { CHARACTERS, PATTERNS, SELECTORS } from "./rules.js";
import { inSlices } from "./slices.js";
import { creditOf, findVoices } from "./voices.js";

const PHRASE = "span, a, b, i, em, strong, img, sup";
const INLINE = /^(inline|contents|ruby)/;
const KEEPS_LINES = /^(pre|break-spaces)/;

/**
 * An element whose children are being read.
 * @typedef {object} Level
 * @property {Iterator<Node>} children
 * @property {Holder} box
 * @property {boolean} [isBlock]
 * @property {boolean} [undisplayed] Its words are only counted.
 * @property {boolean} [collapsed]
 * @property {boolean} [showsText]
 * @property {boolean} [keepsLines]
 * @property {boolean} [inPre]
 * @property {boolean} [inControl]
 * @property {boolean} [inAuthor]
 * @property {boolean} [inLink]
 * @property {Hint} [hint]
 */

/** @param {string} text */
function countWords(text) {
  return text.match(/\S+/g)?.length ?? 0;
}

/** @param {string} text */
function squeezed(text) {
  return text.trim().replace(/\s+/g, " ");
}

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
 * @param {CSSStyleDeclaration} style
 * @param {Level} outer
 * @param {Scope} scope
 * @returns {Hint | undefined}
 */
function hintOf(element, style, outer, { quote, kind }) {
  if (kind === "mail") {
    if (outer.hint === "quote" || (quote && element.matches(quote))) return "quote";
    if (element.matches(SELECTORS.signature)) return "signature";
  } else if (element.localName === "code" && (outer.inPre || style.display === "block")) return "code";
  return outer.hint ?? (element.matches(SELECTORS.heading) ? "heading" : undefined);
}

/**
 * @param {Element} element
 * @param {Scope} scope
 */
function isUnread(element, { kind, skip }) {
  if (element.matches(SELECTORS.unread) || element.localName === "noscript") return true;
  if (element instanceof HTMLElement && element.isContentEditable) return true;
  return (kind === "page" && element.matches(SELECTORS.navigation)) || Boolean(skip && element.matches(skip));
}

/** @param {Element} element */
function declaredAs(element) {
  if (element.matches(SELECTORS.comment)) return "comment";
  return element.matches(SELECTORS.article) ? "article" : null;
}

class Walk {
  #scope;
  #builder = new BlockBuilder();
  /** @type {PlacedBlock[]} The builder's blocks, with where each lies. */
  #placed = [];
  /** @type {Holder[]} */
  #boxes = [];
  /** @type {ShadowRoot[]} */
  #shadowRoots = [];
  /** @type {string[]} */
  #authors = [];
  #link = "";
  #hiddenWords = 0;

  /** @param {Scope} scope */
  constructor(scope) {
    this.#scope = scope;
  }

  /** @returns {Generator<void, Reading>} */
  *run() {
    const box = { tag: "html", classes: "", parent: null, depth: 0, declared: null, first: 0, end: 0 };
    /** @type {Level[]} A stack of our own, since pages nest deeper than recursion would go. */
    const levels = [{ children: [this.#scope.root].values(), box, isBlock: true }];
    for (let level = levels.at(-1); level; level = levels.at(-1)) {
      const { done, value: node } = level.children.next();
      if (done) {
        levels.pop();
        if (level.isBlock) this.#endBlock(level);
        level.box.end = this.#placed.length;
        this.#builder.hint = levels.at(-1)?.hint;
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const inner = this.#enter(/** @type {Element} */ (node), level);
        if (inner) levels.push(inner);
      } else if (node.nodeType === Node.TEXT_NODE) yield* this.#addText(/** @type {Text} */ (node), level);
      yield;
    }
    return yield* this.#reading();
  }

  /**
   * @param {Element} element
   * @param {Level} outer
   * @returns {Level | void} Nothing if its children are not to be read.
   */
  #enter(element, outer) {
    const style = outer.undisplayed ? null : getComputedStyle(element);
    const children = renderedChildren(element);
    const unseen = { children, box: outer.box, hint: outer.hint, undisplayed: true };
    if (!style || style.display === "none") return isUnread(element, this.#scope) ? undefined : unseen;
    const tag = element.localName;
    if (tag === "br") return this.#builder.addLineBreak();
    const hint = hintOf(element, style, outer, this.#scope);
    const ownsLines = !(INLINE.test(style.display) || standsInParagraph(element, style));
    const isBox = ownsLines || tag.includes("-") || style.display === "contents";
    const declared = isBox ? declaredAs(element) : null;
    const isBlock = ownsLines || hint !== outer.hint || declared !== null;
    if (isBlock) this.#endBlock(outer);
    const isControl = !outer.inControl && element.matches(SELECTORS.control);
    if (isUnread(element, this.#scope) || (isControl && squeezed(element.textContent).length <= CHARACTERS.label))
      return;
    if (style.opacity === "0" || style.contentVisibility === "hidden") return unseen;
    if (element.shadowRoot) this.#shadowRoots.push(element.shadowRoot);
    this.#builder.hint = hint;
    let { box } = outer;
    if (isBox) {
      const [classes, first] = [element.getAttribute("class") ?? "", this.#placed.length];
      box = { tag, classes, parent: box, depth: box.depth + 1, declared, first, end: first };
      this.#boxes.push(box);
    }
    // Many an app lies in a fixed box, inside a wrapper without any height.
    const escapes = style.position === "absolute" || style.position === "fixed";
    const collapsed = (Boolean(outer.collapsed) && !escapes) || isCollapsed(element, style);
    return {
      children,
      box,
      isBlock,
      collapsed,
      showsText: !collapsed && style.visibility === "visible" && Number.parseFloat(style.fontSize) > 1,
      keepsLines: KEEPS_LINES.test(style.whiteSpace),
      inPre: outer.inPre || (tag === "pre" && document.contentType !== "text/plain"),
      inControl: outer.inControl || isControl,
      // A class such as "author-ann" on a wrapper says nothing of the paragraphs inside it. A flex item is no wrapper.
      inAuthor: (outer.inAuthor && (!isBlock || element.matches(PHRASE))) || element.matches(SELECTORS.author),
      inLink: outer.inLink || element.matches(SELECTORS.link),
      hint,
    };
  }

  /**
   * @param {Text} node
   * @param {Level} level
   */
  *#addText(node, level) {
    if (!level.showsText) {
      this.#hiddenWords += countWords(node.data);
      return;
    }
    const words = level.inAuthor || level.inLink ? squeezed(node.data) : "";
    if (words && level.inAuthor) this.#authors.push(words);
    if (level.inLink) this.#link ||= words;
    yield* this.#builder.addText(node, Boolean(level.keepsLines));
  }

  /**
   * Also places the blocks that blank lines have ended since the last call.
   * @param {Level} level
   */
  #endBlock({ box, inPre }) {
    this.#builder.endBlock();
    for (const { text, hint: given } of this.#builder.blocks.slice(this.#placed.length)) {
      // List archives and standards are prose in a `pre`.
      const hint = this.#scope.kind === "page" && inPre && !PATTERNS.prose.test(text) ? "code" : given;
      this.#placed.push({ text, hint, box, credit: creditOf({ text, hint }, box.tag, this.#authors, this.#link) });
    }
    this.#authors = [];
    this.#link = "";
  }

  /** @returns {Generator<void, Reading>} */
  *#reading() {
    const { kind } = this.#scope;
    const voices = kind === "page" ? yield* findVoices(this.#boxes, this.#placed) : [];
    const leftOut = { hidden: this.#hiddenWords, code: 0 };
    /** @type {Block[]} */
    const sent = [];
    const [blocks, byFirstNode] = [new Map(), new Map()];
    for (const block of this.#builder.blocks) {
      const { id, text, hint, position, pieces } = block;
      if (this.#placed[position].hint === "code") leftOut.code += countWords(text);
      else {
        sent.push({ id, text, hint, voice: voices[position] ?? "" });
        blocks.set(id, block);
        byFirstNode.set(pieces[0].node, block);
      }
      yield;
    }
    return { document: { kind, blocks: sent, left_out: leftOut }, blocks, byFirstNode, shadowRoots: this.#shadowRoots };
  }
}

/**
 * @param {Scope} scope
 * @param {AbortSignal} [signal]
 */
export function read(scope, signal) {
  return inSlices(new Walk(scope).run(), signal);
}
