/** Arithmetic on rectangles. */

/** @import { Box } from "./types.js" */

/**
 * @param {Box[]} boxes
 * @returns {Box}
 */
export function enclose(boxes) {
  return boxes.reduce((all, box) => ({
    left: Math.min(all.left, box.left),
    top: Math.min(all.top, box.top),
    right: Math.max(all.right, box.right),
    bottom: Math.max(all.bottom, box.bottom),
  }));
}

/**
 * What they share. Test it with `hasArea`.
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
export function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box} box */
export function hasArea({ left, top, right, bottom }) {
  return right - left >= 1 && bottom - top >= 1;
}

/**
 * The pieces of `box` that lie outside `hole`.
 * @template {Box} T
 * @param {T} box
 * @param {Box} hole
 * @returns {T[]}
 */
export function subtract(box, hole) {
  const { left, top, right, bottom } = intersect(box, hole);
  if (!hasArea({ left, top, right, bottom })) return [box];
  return [
    { ...box, right: left },
    { ...box, left, right, bottom: top },
    { ...box, left, right, top: bottom },
    { ...box, left: right },
  ].filter(hasArea);
}

const GAP = 12;
const CARD = { width: 380, narrowest: 300, height: 480, lowest: 220 };

/**
 * Where a card goes: beside its text, or else below or above it. It covers the text only if no room is left.
 * @param {Box} text
 * @param {Box} area What can be seen of the frame.
 * @param {number} height Of the card. The side does not depend on it, or the card would jump as it fills.
 */
export function placeCard(text, area, height) {
  const all = { left: area.left + GAP, top: area.top + GAP, right: area.right - GAP, bottom: area.bottom - GAP };
  const room = (/** @type {Partial<Box>} */ edge) => intersect(all, { ...all, ...edge });
  const heightOf = (/** @type {Box} */ { top, bottom }) => bottom - top;
  const sides = [room({ left: text.right + GAP }), room({ right: text.left - 3 * GAP })];
  const [below, above] = [room({ top: text.bottom + GAP }), room({ bottom: text.top - GAP })];
  const roomier = heightOf(below) >= Math.min(CARD.height, heightOf(above)) ? below : above;
  const chosen =
    sides.find(({ left, right }) => right - left >= CARD.narrowest) ??
    (heightOf(roomier) >= CARD.lowest ? roomier : all);
  const width = Math.min(CARD.width, chosen.right - chosen.left);
  return {
    left: Math.max(chosen.left, Math.min(text.left, chosen.right - width)),
    top: Math.max(chosen.top, Math.min(text.top, chosen.bottom - height)),
    width,
    maxHeight: heightOf(chosen),
  };
}
