/** Turns what the user selected into a request, with the text around it as context. */

/** @import { CheckRequest } from "../shared/protocol.js" */
/** @import { PageBlock, Reading, Source, Span } from "./types.js" */
import { textRequest } from "../shared/text-request.js";
import { read } from "./reader.js";
import { inSlices } from "./slices.js";

/**
 * Text that a scan would read too, or else text that is judged alone.
 * @typedef {{ reading: Reading, spans: Span[] } | { request: CheckRequest, anchor: Element | Range }} Selected
 */

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** A text box keeps a selection of its own. */
function selectedInTextBox() {
  const box = focusedElement();
  if (!(box instanceof HTMLTextAreaElement || box instanceof HTMLInputElement) || box.type === "password") return null;
  const { selectionStart: start, selectionEnd: end } = box;
  return start === null || end === null || start === end ? null : { box, start, end };
}

export function hasSelection() {
  if (focusedElement()?.matches("input[type=password]")) return false;
  return Boolean(selectedInTextBox() || String(getSelection() ?? "").trim());
}

/** Whether the keyboard's focus is in this frame itself, and not in one inside it. */
export function hasFocus() {
  return document.hasFocus() && !focusedElement()?.matches("iframe, frame, embed, object");
}

/**
 * @param {Selection} selection
 * @param {ShadowRoot[]} shadowRoots
 */
function liveRange(selection, shadowRoots) {
  const [composed] = selection.getComposedRanges?.({ shadowRoots }) ?? [];
  if (!composed || composed.startContainer.getRootNode() !== composed.endContainer.getRootNode()) {
    return selection.getRangeAt(0).cloneRange();
  }
  const range = new Range();
  range.setStart(composed.startContainer, composed.startOffset);
  range.setEnd(composed.endContainer, composed.endOffset);
  return range;
}

/**
 * @param {Range} range
 * @param {Node} node
 * @returns {boolean}
 */
function touches(range, node) {
  const root = node.getRootNode();
  if (root === range.startContainer.getRootNode()) return range.intersectsNode(node);
  return root instanceof ShadowRoot && touches(range, root.host);
}

/**
 * @param {Range} range
 * @param {PageBlock} block
 * @returns {Span[]}
 */
function selectedPart(range, block) {
  const parts = block.pieces.flatMap(({ node, offset, start, length }) => {
    const from = node === range.startContainer ? Math.max(0, range.startOffset - offset) : 0;
    const to = node === range.endContainer ? Math.min(length, range.endOffset - offset) : length;
    return from < to && touches(range, node) ? [{ start: start + from, end: start + to }] : [];
  });
  return parts.length ? [{ block, start: parts[0].start, end: parts[parts.length - 1].end }] : [];
}

/**
 * @param {Range} range
 * @param {Reading} reading
 * @returns {Generator<void, Span[]>}
 */
function* selectedSpans(range, reading) {
  const spans = [];
  for (const block of reading.blocks.values()) {
    spans.push(...selectedPart(range, block));
    yield;
  }
  return spans;
}

/**
 * Call it only if `hasSelection()`.
 * @param {Source} source
 * @returns {Promise<Selected>}
 */
export async function readSelection(source) {
  const typed = selectedInTextBox();
  if (typed) {
    const { box, start, end } = typed;
    return { request: textRequest(box.value, start, end), anchor: box };
  }

  const selection = /** @type {Selection} */ (getSelection());
  const text = String(selection);
  const anchor = selection.getRangeAt(0).cloneRange();
  const found = [];
  for (const scope of source()) {
    const reading = await read(scope);
    if (!selection.rangeCount) break;
    const spans = await inSlices(selectedSpans(liveRange(selection, reading.shadowRoots), reading));
    if (spans.length) found.push({ reading, spans });
  }
  // Text that no scan reads, such as a draft, is judged alone. So is a selection across several mails.
  return found.length === 1 ? found[0] : { request: textRequest(text), anchor };
}
