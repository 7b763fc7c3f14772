"""From a labelled corpus to a pack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, Reading
from ghostlight.errors import InputError
from ghostlight.fitting import calibrate, methods
from ghostlight.fitting.deep_stage import fit_probe
from ghostlight.fitting.examples import (
    Example,
    Numbers,
    balanced_weights,
    examples_of,
    lots,
    mining_chances,
    source_folds,
)
from ghostlight.fitting.first_stage import fit_first_stage
from ghostlight.fitting.progress import Track
from ghostlight.fitting.readings import read_all, whole_passes
from ghostlight.fitting.splits import Parts
from ghostlight.packs import fusion, ngrams
from ghostlight.packs.calibration import Calibration
from ghostlight.packs.probe import Probe
from ghostlight.packs.scorer import Methods, Scorer
from ghostlight.passages.splitting import DEFAULT_RULES, split_passages
from ghostlight.readers.document import Kind
from ghostlight.results import MethodRange

PROBE_DEPTHS = (0.3, 0.43, 0.57)
"""Where the probe reads, as shares of the model's depth. Later layers tell less about the writer."""
GATE_SHARES: dict[Kind, float] = {"page": 0.15, "mail": 0.5}
"""The share of human passages that a scan sends on to the surrogate. Mail is short, so it can afford more."""
ENTROPY_TEXTS = 6000
FEWEST_PASSAGES = 20


@dataclass(frozen=True)
class Budget:
    passages: int
    """Read by the surrogate to train the probe. The first stage learns from every passage."""
    pairs: int
    """Read whole, for RepreGuard's directions and the methods' ranges."""
    calibration_texts: int


class Fit:
    def __init__(self, parts: Parts, engine: Engine, budget: Budget, seed: int, track: Track) -> None:
        self._parts, self._engine, self._budget, self._seed, self._track = parts, engine, budget, seed, track
        self._examples = examples_of(track(parts.fit, "Cutting passages", len(parts.fit)))
        self._generated = np.array([example.generated for example in self._examples], bool)
        if min(self._generated.sum(), (~self._generated).sum()) < FEWEST_PASSAGES:
            raise InputError(f"the sources to fit on need at least {FEWEST_PASSAGES} human and as many llm passages")
        self._weights, self._folds = balanced_weights(self._examples), source_folds(self._examples)
        self._lots = lots(self._examples, seed)
        self._layers = tuple(max(1, round(depth * engine.start().layer_count)) for depth in PROBE_DEPTHS)

    def run(self) -> Scorer:
        ngram_weights, first_scores = fit_first_stage(self._examples, self._weights, self._folds, self._seed)
        chances = mining_chances(self._examples, self._weights, first_scores)
        order = np.argsort(self._lots / chances)
        mined = order[: self._budget.passages]
        # Hard passages are drawn more often and so weigh less. Keeping their emphasis did worse on unseen sources.
        inclusion = np.minimum(1, chances[mined] * (self._lots / chances)[mined[-1]])
        fair_weights = self._weights[mined] / inclusion
        probe, probe_scores = self._fit_probe(mined, fair_weights)
        fused = self._fit_fusion(mined, fair_weights, [first_scores[mined], probe_scores])
        estimate = self._fit_fusion(order, self._weights[order], [first_scores[order]])
        fitted_methods, ranges = self._fit_methods()

        first_stages, passages = self._score_calibration(ngram_weights, probe, fused)
        calibration = Calibration(
            layers=self._layers,
            fusion=fused,
            estimate=estimate,
            gates={kind: float(np.quantile(first_stages, 1 - share)) for kind, share in GATE_SHARES.items()},
            bands=calibrate.length_bands(passages),
            cuts={kind: calibrate.run_cuts(passages, kind, self._seed) for kind in GATE_SHARES},
            methods=ranges,
        )
        return Scorer(ngram_weights, probe, fitted_methods, calibration)

    def _read(self, texts: Sequence[str], purpose: str, whole: bool = False) -> Iterable[Reading]:
        asks = [Ask(text, self._layers, whole) for text in texts]
        return self._track(read_all(self._engine, asks), f"Reading passages for {purpose}", len(asks))

    def _texts(self, chosen: Iterable[int]) -> list[str]:
        return [self._examples[one].text for one in chosen]

    def _fit_probe(self, mined: NDArray[np.int64], fair_weights: Numbers) -> tuple[Probe, Numbers]:
        states = np.array([reading.states for reading in self._read(self._texts(mined), "the probe")])
        return fit_probe(states, self._generated[mined], fair_weights, self._folds[mined])

    def _fit_fusion(self, chosen: NDArray[np.int64], weights: Numbers, stages: list[Numbers]) -> list[float]:
        """On out-of-fold scores, so that each stage is trusted as far as it holds on unseen sources."""
        terms = [fusion.terms(scores, self._examples[one].words) for one, *scores in zip(chosen, *stages, strict=True)]
        generated = self._generated[chosen]
        words = np.array([self._examples[one].words for one in chosen])
        model = LogisticRegression(fit_intercept=False)
        model.fit(terms, generated, sample_weight=_level_by_length(weights, generated, words))
        return [round(weight, 5) for weight in model.coef_[0].tolist()]

    def _fit_methods(self) -> tuple[Methods, dict[str, MethodRange]]:
        drawn = [
            one
            for one in np.argsort(self._lots / self._weights)
            if self._examples[one].words >= DEFAULT_RULES.standalone_words
        ]
        pairs = _pairs_by_genre([self._examples[one] for one in drawn], self._budget.pairs)
        sides = [[example.text for example in side] for side in zip(*pairs, strict=True)]
        wholes = [whole_passes(self._read(texts, "the three methods", whole=True)) for texts in sides]
        # The pairs come from the front, so that the ranges are not measured on what the heads learnt from.
        learnt = drawn[-ENTROPY_TEXTS:] if len(drawn) < 2 * ENTROPY_TEXTS else drawn[ENTROPY_TEXTS : 2 * ENTROPY_TEXTS]
        entropy_detectors = methods.fit_entropy_detectors(self._texts(learnt), self._generated[learnt], self._seed)
        fitted = Methods(methods.fit_directions(*wholes), *entropy_detectors)
        scores = (list(map(fitted.scores, texts, passes)) for texts, passes in zip(sides, wholes, strict=True))
        return fitted, methods.method_ranges(*scores)

    def _score_calibration(
        self, ngram_weights: NDArray[np.float16], probe: Probe, fused: list[float]
    ) -> tuple[list[float], list[calibrate.HumanPassage]]:
        rows = self._parts.calibration
        rows = rows[:: -(-len(rows) // self._budget.calibration_texts) or 1]
        cut = [(row, passage) for row in rows for passage in split_passages(row.document()) if not passage.reason]
        if len(cut) < FEWEST_PASSAGES:
            raise InputError(f"the calibration sources need at least {FEWEST_PASSAGES} human passages")
        texts = [passage.text for _, passage in cut]
        first_stages = [ngrams.score(text, ngram_weights) for text in texts]
        scores = (
            fusion.fuse([first, probe.score(reading.states)], passage.words, fused)
            for first, reading, (_, passage) in zip(first_stages, self._read(texts, "calibration"), cut, strict=True)
        )
        return first_stages, [
            calibrate.HumanPassage(score, passage.words, row.source, str(row.group), row.kind)
            for score, (row, passage) in zip(scores, cut, strict=True)
        ]


def _level_by_length(weights: Numbers, generated: NDArray[np.bool_], words: NDArray[np.int64]) -> Numbers:
    """Both labels weigh the same at every length, or length itself would count as evidence."""
    band = np.digitize(words, [25, 40, 55, 70, 100, 140])
    cell = 2 * band + generated
    return np.asarray(weights * np.bincount(band, weights)[band] / np.bincount(cell, weights)[cell] / 2)


def _pairs_by_genre(examples: Sequence[Example], count: int) -> list[tuple[Example, Example]]:
    """(generated, human) of one genre. If no genre has both labels, of any."""
    for genre_of in (lambda row: row.domain, lambda row: None):
        unpaired: dict[tuple[str | None, bool], list[Example]] = {}
        pairs = []
        for example in examples:
            if partners := unpaired.get((genre_of(example.row), not example.generated)):
                pairs.append((example, partners.pop(0)) if example.generated else (partners.pop(0), example))
            else:
                unpaired.setdefault((genre_of(example.row), example.generated), []).append(example)
        if pairs:
            return pairs[:count]
    raise InputError(f"fitting needs human and llm passages of at least {DEFAULT_RULES.standalone_words} words")
