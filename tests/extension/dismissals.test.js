import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";

fc.configureGlobal({ seed: 1, numRuns: 200 });
globalThis.chrome = {};
const { createSieve, toEntry } = await import("../../extension/shared/dismissals.js");

const words = (letter, count) => Array.from({ length: count }, (_, at) => `${letter}${at}`).join(" ");
const length = fc.integer({ min: 24, max: 200 });
const after = (...paragraphs) => createSieve({ fingerprints: [], passages: [toEntry(paragraphs)] });

test("a dismissed paragraph stays so when a timestamp at either end changes, and no other does", () => {
  fc.assert(
    fc.property(length, (count) => {
      const text = words("a", count);
      assert.deepEqual(after(`${text} 5 mins ago`)([`${text} yesterday`]), [false]);
      assert.deepEqual(after(`5 mins ago ${text}`)([`yesterday ${text}`]), [false]);
      assert.deepEqual(after(`${text} 5 mins ago`)([`${words("b", count)} 5 mins ago`]), [true]);
    }),
  );
});

test("a dismissed paragraph is not marked again in any group", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 39 }), length, (short, other) => {
      const [first, second, neighbour] = [words("a", 30), words("b", short), words("c", other)];
      assert.deepEqual(after(first, second)([second, neighbour]), [false, other > 2 * short]);
    }),
  );
});

test("a fingerprint that the first release stored still removes its mark", () => {
  const sieve = createSieve({ fingerprints: ["b3478572decd970f"], passages: [] });
  assert.deepEqual(sieve(["A short one.", "The longest paragraph of its passage."]), [false, false]);
  assert.deepEqual(sieve(["A short one."]), [true]);
});
