import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { hasArea, intersect, placeCard, subtract } from "../../extension/content/boxes.js";

fc.configureGlobal({ seed: 1, numRuns: 500 });

const box = (size) =>
  fc
    .tuple(fc.nat(size), fc.nat(size), fc.nat(size), fc.nat(size))
    .map(([left, top, width, height]) => ({ left, top, right: left + width + 1, bottom: top + height + 1 }));
const areaOf = (some) => (hasArea(some) ? (some.right - some.left) * (some.bottom - some.top) : 0);

test("taking a hole out of a box leaves all the rest, once", () => {
  fc.assert(
    fc.property(box(20), box(20), (whole, hole) => {
      const pieces = subtract(whole, hole);
      const left = pieces.reduce((sum, piece) => sum + areaOf(piece), 0);
      assert.equal(left, areaOf(whole) - areaOf(intersect(whole, hole)));
      assert.ok(pieces.every((piece) => !hasArea(intersect(piece, hole))));
    }),
  );
});

test("a card stays in view, and off its text wherever there is room", () => {
  const area = { left: 0, top: 100, right: 1280, bottom: 800 };
  fc.assert(
    fc.property(box(700), fc.integer({ min: 100, max: 900 }), (anywhere, height) => {
      const text = intersect(anywhere, area);
      fc.pre(hasArea(text));
      const { left, top, width, maxHeight } = placeCard(text, area, height);
      const card = { left, top, right: left + width, bottom: top + Math.min(height, maxHeight) };
      assert.deepEqual(intersect(card, area), card);
      const hasRoom = area.right - text.right > 330 || Math.max(text.top - area.top, area.bottom - text.bottom) > 250;
      assert.ok(!hasRoom || !hasArea(intersect(card, text)));
    }),
  );
});
