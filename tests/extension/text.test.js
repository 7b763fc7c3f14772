import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { BlockBuilder } from "../../extension/content/blocks.js";
import { createMark, follow } from "../../extension/content/marks.js";
import { nodeParts, toRange, toSpan } from "../../extension/content/spans.js";
import { fingerprint } from "../../extension/shared/fingerprint.js";
import { toCodePoints, toUnits } from "../../extension/shared/offsets.js";
import { textRequest } from "../../extension/shared/text-request.js";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "🎉", "\u00a0", " ", " ", "\n", "\t"), maxLength: 30 });
const squeeze = (string) => string.replace(/\s/g, "");

/** Blocks from text nodes, where null stands for a `br`. */
function build(contents, { keepsLines = false } = {}) {
  const builder = new BlockBuilder();
  for (const data of contents) {
    if (data === null) builder.addLineBreak();
    else Array.from(builder.addText(typeof data === "string" ? { data } : data, keepsLines));
  }
  builder.endBlock();
  return builder.blocks;
}

function reading(contents) {
  const blocks = build(contents);
  return {
    blocks: new Map(blocks.map((block) => [block.id, block])),
    byFirstNode: new Map(blocks.map((block) => [block.pieces[0].node, block])),
  };
}

test("offsets count code points as Python does", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      assert.equal(toCodePoints(before + after, before.length), [...before].length);
      assert.equal(toUnits(before + after, [...before].length), before.length);
    }),
  );
});

test("half a surrogate pair is replaced without moving the selection", () => {
  const { document, options } = textRequest("\ud83d🎉 word", 4, 8);
  assert.equal(document.blocks[0].text, "\ufffd🎉 word");
  assert.deepEqual(options.selection, [{ block: "text", start: 3, end: 7 }]);
});

test("blocks lose no character, and every range leads back to its own characters", () => {
  const contents = fc.array(fc.option(text), { maxLength: 8 });
  fc.assert(
    fc.property(contents, fc.boolean(), fc.nat(40), fc.nat(40), (nodes, keepsLines, skipped, taken) => {
      const blocks = build(nodes, { keepsLines });
      assert.equal(squeeze(blocks.map((block) => block.text).join("")), squeeze(nodes.join("")));
      assert.equal(new Set(blocks.map((block) => block.id)).size, blocks.length);
      for (const block of blocks) {
        assert.doesNotMatch(block.text, /\n\s*\n/);
        const points = [...block.text];
        const start = Math.min(skipped, points.length);
        const range = { block: block.id, start, end: Math.min(start + taken, points.length) };
        const span = toSpan(range, block);
        const behind = nodeParts(span).map(({ node, from, to }) => node.data.slice(from, to));
        assert.equal(squeeze(behind.join("")), squeeze(points.slice(range.start, range.end).join("")));
        assert.deepEqual(toRange(span), range);
      }
    }),
  );
});

test("two breaks end a block, and the daemon decides about one", () => {
  const blocks = build(["a\n\n b", null, " c", null, " ", null, "d"]);
  assert.deepEqual(
    blocks.map((block) => block.text),
    ["a b\nc", "d"],
  );
});

test("a mark follows its text into new nodes and through growth, but not into other text", () => {
  const node = { data: "The same opening words. ".repeat(5).trim() };
  const first = reading([node]);
  const [[id, { text: original }]] = first.blocks;
  const mark = createMark({ ranges: [{ block: id, start: 0, end: original.length }] }, first);
  const rendered = { data: original };
  assert.equal(follow(mark, reading([rendered]))[0].spans[0].block.pieces[0].node, rendered);
  node.data += " And more.";
  assert.equal(follow(mark, reading([node]))[0].spans[0].end, original.length);
  node.data = "Something else altogether.";
  assert.deepEqual(follow(mark, reading([node])), []);
});

test("a fingerprint ignores spacing and nothing else", () => {
  fc.assert(
    fc.property(text, text, (a, b) => assert.equal(fingerprint(a) === fingerprint(b), squeeze(a) === squeeze(b))),
  );
});
