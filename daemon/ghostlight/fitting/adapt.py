"""Adapting a pack to a few hundred texts, which are too few to calibrate a new one.

The first stage learns what is typical of these people's writing, and its weights may only fall. So no text scores
higher for it, and the rates that were measured for the original pack still stand.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ghostlight.engine.engine import Engine
from ghostlight.errors import InputError
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.evaluation import statistics
from ghostlight.fitting.evaluation.report import table, top_score
from ghostlight.fitting.examples import Example, balanced_weights, examples_of
from ghostlight.fitting.first_stage import feature_matrix
from ghostlight.fitting.progress import Track
from ghostlight.packs import PackInfo
from ghostlight.packs.context import Numbers
from ghostlight.packs.scorer import Scorer
from ghostlight.pipeline import Checker
from ghostlight.readers.document import Block, Document
from ghostlight.results import DocumentResult, Options

HELD_OUT_SHARE = 0.3
FEWEST_TEXTS = 5
PENALTY = 0.1
MARGIN = 2.0
"""In log odds: a person's passage is worth lowering until it is this far on the human side."""


class Adaptation:
    def __init__(self, pack: PackInfo, engine: Engine, rows: Sequence[Row], track: Track) -> None:
        self._pack, self._engine, self._track = pack, engine, track
        self._original = Scorer.load(pack)
        plain = [row for row in rows if row.label in ("human", "llm") and not row.evaluate_only]
        self._held_out = [row for row in plain if _is_held_out(row)]
        examples = examples_of((row for row in plain if not _is_held_out(row)), self._original.rules.passages)
        sides = ([example.row for example in examples], self._held_out)
        if any(sum(row.label == label for row in side) < FEWEST_TEXTS for side in sides for label in ("human", "llm")):
            raise InputError("adapting a pack needs about 20 human and 20 llm texts, in as many groups")
        results = self._run(self._original, [Document([Block("text", example.text)]) for example in examples])
        self.scorer = _lowered(self._original, examples, np.array(list(map(top_score, results))).clip(min=-20))

    def comparison(self) -> Iterator[str]:
        generated = np.array([row.label == "llm" for row in self._held_out])
        people = int((~generated).sum())

        def line(name: str, scorer: Scorer) -> list[str]:
            results = self._run(scorer, [row.document() for row in self._held_out])
            marked = np.array([result.share > 0 for result in results])
            auroc = statistics.auroc(np.array(list(map(top_score, results))), generated)
            return [
                name,
                *(f"{marked[side].sum()} of {side.sum()}" for side in (~generated, generated)),
                f"{auroc:.1%}",
            ]

        header = ["On your held-out texts", "Human, marked", "Generated, marked", "AUROC"]
        yield table(header, [line(self._pack.name, self._original), line("Adapted", self.scorer)])
        # The rule of three: none in n is compatible with a rate of 3 / n.
        if people < 300:
            yield (
                f"{people} human texts cannot show a false-alarm rate below about {min(100, round(300 / people))} in "
                f"100, so no new rate is stated. The adapted pack keeps the cuts and rates of {self._pack.name}."
            )

    def _run(self, scorer: Scorer, documents: Sequence[Document]) -> list[DocumentResult]:
        with Checker(self._pack, self._engine, scorer) as checker:
            return list(self._track(checker.run(documents, Options(scan=True)), "Checking your texts", len(documents)))


def _is_held_out(row: Row) -> bool:
    return zlib.crc32(str(row.group).encode()) < HELD_OUT_SHARE * 2**32


def _lowered(scorer: Scorer, examples: Sequence[Example], scores: Numbers) -> Scorer:
    """Logistic regression on top of the pack's scores, with no weight above zero."""
    matrix = feature_matrix(examples, scorer.rules)
    used = np.unique(matrix.indices)
    effects = matrix[:, used] * scorer.calibration.fusion[0]
    signs, weights = np.array([1 if example.generated else -1 for example in examples]), balanced_weights(examples)

    def loss(change: Numbers) -> tuple[float, Numbers]:
        margins = signs * (scores + effects @ change) - MARGIN
        slopes = effects.T @ (weights * signs * expit(-margins))
        return -weights @ log_expit(margins) + PENALTY * change @ change / 2, PENALTY * change - slopes

    found = minimize(loss, np.zeros(len(used)), jac=True, bounds=[(None, 0)] * len(used), options={"maxiter": 60})
    ngram_weights = scorer.ngram_weights.copy()
    ngram_weights[used] += found.x.astype(np.float16)
    return replace(scorer, ngram_weights=ngram_weights)
