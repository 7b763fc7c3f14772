import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePairingCode } from "../../extension/shared/pairing-code.js";
import { scalePosition } from "../../extension/ui/methods.js";
import { describeLink, describeRarity, describeScore, describeVerdict } from "../../extension/ui/wording.js";

test("rarity is a frequency among human paragraphs", () => {
  const frequencies = [0, 0.0004, 0.001, 0.0052, 0.026, 0.31, 1].map((rate) => describeRarity(rate).split(" human")[0]);
  assert.deepEqual(frequencies, [
    "Fewer than 1 in 1,000",
    "Fewer than 1 in 1,000",
    "About 1 in 1,000",
    "About 1 in 200",
    "About 1 in 40",
    "About 3 in 10",
    "Nearly all",
  ]);
});

test("a verdict says when its neighbours decided it, and never clears an author", () => {
  const passage = { verdict: "likely_ai", reason: null, human_rate: 0.02, by_context: true };
  assert.match(describeVerdict(passage).explanation, /surrounding paragraphs decided/);
  const { title, explanation } = describeVerdict({ ...passage, verdict: "no_sign", by_context: false });
  assert.equal(title, "No sign of a language model");
  assert.match(explanation, /high\. That does not show that a person wrote it\.$/);
});

test("generated text lies to the right whichever way a method counts", () => {
  const rising = { human: [0, 1, 2], generated: [3, 4, 5] };
  const falling = { human: [3, 4, 5], generated: [0, 1, 3.5] };
  assert.deepEqual(
    [-9, 2.5, 9].map((score) => [describeScore(score, rising), scalePosition(score, rising)]),
    [
      ["like human text", 0],
      ["in between", 50],
      ["like generated text", 100],
    ],
  );
  assert.deepEqual(
    [-9, 3.2, 9].map((score) => describeScore(score, falling)),
    ["like generated text", "fits both", "like human text"],
  );
  assert.equal(scalePosition(-9, falling), 100);
});

test("a download shows its progress and what follows", () => {
  assert.deepEqual(describeLink({ state: "downloading", detail: "40% of 269 MB" }), {
    label: "Downloading the model",
    advice: "40% of 269 MB. This happens once. Scans begin when it is done.",
  });
});

test("a pairing code is a port and a secret, which may hold hyphens", () => {
  assert.deepEqual(parsePairingCode(" 4711-a-b_c\n"), { port: 4711, secret: "a-b_c" });
  for (const code of ["", "4711", "4711-", "0-a", "70000-a", "1@host-a"]) assert.equal(parsePairingCode(code), null);
});
