import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePairingCode } from "../../extension/shared/pairing-code.js";
import { summarise } from "../../extension/shared/summary.js";
import { scalePosition } from "../../extension/ui/methods.js";
import { describeSentences, strongestSentences, textReader } from "../../extension/ui/sentences.js";
import { describeTab } from "../../extension/ui/standing.js";
import { describeLink, describeOmissions, describeScore } from "../../extension/ui/wording.js";

const sentences = (...evidences) => evidences.map((evidence) => ({ evidence }));

test("only a page that was read to its end, by a daemon that is on, looks clean", () => {
  const choices = {
    state: ["connecting", "offline", "downloading", "loading", "ready", "busy", "paused", "failed"],
    reported: [true, false],
    loading: [true, false],
    isPdf: [true, false],
    active: [true, false],
    scanning: [true, false],
    judged: [0, 2],
    problem: [null, "Too large."],
  };
  const combine = (cases, [name, values]) => cases.flatMap((one) => values.map((value) => ({ ...one, [name]: value })));
  for (const { state, reported, loading, isPdf, ...found } of Object.entries(choices).reduce(combine, [{}])) {
    const summary = reported ? summarise([found]) : null;
    const { badge, headline } = describeTab({ link: { state }, summary, loading, isPdf }, "page");
    const wasRead = reported && !isPdf && found.active && !found.scanning && found.judged > 0 && !found.problem;
    assert.equal(headline === "Nothing marked", wasRead);
    assert.equal(badge === "", wasRead && !["offline", "paused", "failed"].includes(state));
  }
});

test("a share is never rounded to none or to all", () => {
  const share = (markedWords) => {
    const summary = summarise([{ active: true, marks: 1, judged: 9, markedWords, judgedWords: 10_000 }]);
    return describeTab({ link: { state: "ready" }, summary }, "page").detail.split(" ")[0];
  };
  assert.deepEqual([1, 2849, 9999, 10_000].map(share), ["1%", "28%", "99%", "100%"]);
});

test("what was left out is added up over frames, and named with the largest cause first", () => {
  const frames = [{ leftOut: { too_short: 7, quoted: 1000 }, fewestWords: 25 }, { leftOut: { quoted: 200, code: 0 } }];
  assert.equal(
    describeOmissions(summarise(frames)),
    "Left out: 1,200 words quoted or forwarded, 7 words too short (the minimum is 25 words).",
  );
  assert.equal(describeOmissions(summarise([])), "");
});

test("sentences are counted by how they read", () => {
  assert.deepEqual(
    [[4, 5, 6], [4, 1, -1], [1, 2, -1], [4, 4], [1], [0, -3]].map((all) => describeSentences(sentences(...all))),
    [
      "All 3 sentences read strongly like a language model.",
      "1 of its 3 sentences reads strongly like a language model.",
      "2 of its 3 sentences read somewhat like a language model.",
      "Both sentences read strongly like a language model.",
      "Its one sentence reads somewhat like a language model.",
      "No sentence reads like a language model.",
    ],
  );
});

test("no sentence stands out that leans human, or that lies in a passage with no sign", () => {
  const strongest = (verdict, ...all) => strongestSentences({ verdict, sentences: sentences(...all) });
  assert.deepEqual(strongest("likely_ai", 4, 1, 2, 9), sentences(4, 9));
  assert.deepEqual(strongest("possibly_ai", -1, -2, -3, 1), sentences(1));
  assert.deepEqual(strongest("no_sign", 9, 9), []);
});

test("a range's text is found by code points", () => {
  const textOf = textReader({
    blocks: [
      { id: "emoji", text: "🎉 one two" },
      { id: "plain", text: "a one two" },
    ],
  });
  for (const block of ["emoji", "plain"]) assert.equal(textOf({ block, start: 2, end: 5 }), "one");
});

test("generated text lies to the right whichever way a method counts", () => {
  const rising = { human: [0, 1, 2], generated: [3, 4, 5] };
  const falling = { human: [3, 4, 5], generated: [0, 1, 3.5] };
  assert.deepEqual(
    [-9, 2.5, 9].map((score) => [describeScore(score, rising), scalePosition(score, rising)]),
    [
      ["like human", 0],
      ["in between", 50],
      ["like generated", 100],
    ],
  );
  assert.deepEqual(
    [-9, 3.2, 9].map((score) => describeScore(score, falling)),
    ["like generated", "fits both", "like human"],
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
