"""From a labelled corpus to a pack whose judge is a probe. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask
from ghostlight.fitting import calibrate
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.deep_stage import fit_probe
from ghostlight.fitting.examples import lots, mining_chances
from ghostlight.fitting.first_stage import Lessons
from ghostlight.fitting.fusion import fit_fusion
from ghostlight.fitting.methods import fit_methods
from ghostlight.fitting.progress import Track
from ghostlight.fitting.readings import read_all
from ghostlight.fitting.splits import Parts
from ghostlight.packs import PackInfo
from ghostlight.packs.rules import Rules
from ghostlight.packs.scorer import Scorer

PROBE_DEPTHS = (0.3, 0.43, 0.57)
"""Where the probe reads, as shares of the model's depth. Later layers tell less about the writer."""


@dataclass(frozen=True)
class Budget:
    passages: int
    """Read to train a probe, or to set a trained judge's exits. The first stage learns from every passage."""
    pairs: int
    """Read whole, for RepreGuard's directions and the methods' ranges."""
    calibration_texts: int


def fit_pack(pack: PackInfo, parts: Parts, engine: Engine, budget: Budget, seed: int, track: Track) -> Scorer:
    rules = Rules()
    lessons = Lessons.of(parts.fit, rules, seed, track)
    examples, first_scores = lessons.examples, lessons.unseen_scores
    layers = tuple(max(1, round(depth * engine.start().layer_count)) for depth in PROBE_DEPTHS)

    chances = mining_chances(examples, lessons.weights, first_scores)
    keys = lots(examples, seed) / chances
    mined = np.argsort(keys)[: budget.passages]
    # Hard passages are drawn more often and so weigh less. Keeping their emphasis did worse on unseen sources.
    fair_weights = lessons.weights[mined] / np.minimum(1, chances[mined] * keys[mined[-1]])
    chosen = [examples[one] for one in mined]
    readings = read_all(engine, engine.read, [Ask(example.text, layers) for example in chosen])
    states = np.array([one.states for one in track(readings, "Reading passages for the probe", len(chosen))])
    generated = np.array([example.generated for example in chosen])
    probe, probe_scores = fit_probe(states, generated, fair_weights, lessons.folds[mined])

    methods, ranges = fit_methods(examples, lessons.weights, engine, budget.pairs, seed, track)
    fusion = fit_fusion(chosen, fair_weights, [first_scores[mined], probe_scores])
    calibration = calibrate.uncalibrated(fusion, fit_fusion(examples, lessons.weights, [first_scores]), ranges, layers)
    scorer = Scorer(rules, lessons.ngram_weights, probe, methods, calibration)
    return calibrate.calibrate(pack, scorer, engine, spread(parts.calibration, budget.calibration_texts), track)


def spread(rows: Sequence[Row], most: int) -> Sequence[Row]:
    """At most so many, taken evenly from every source."""
    return [rows[place] for place in np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]
