"""Thresholds and human rates, from the scores of human documents that the fit never saw."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ghostlight.fitting.examples import Numbers
from ghostlight.packs import context
from ghostlight.packs.calibration import LengthBand, RunCuts
from ghostlight.passages.splitting import DEFAULT_RULES
from ghostlight.readers.document import Kind

BAND_STARTS = (0, DEFAULT_RULES.standalone_words, 70)
FEWEST_PASSAGES_A_BAND = 100
DOCUMENT_SIZES = (1, 3, 10, 30)
DOCUMENTS_A_SIZE = 3000
STANDARD_RATES: dict[Kind, float] = {"page": 0.0025, "mail": 0.008}
"""Below the 1 in 100 that we state, because the next source is often harder than those that calibrate."""
CAUTIOUS_FACTOR = 0.1
TAIL_SHARE = 0.05


@dataclass(frozen=True)
class HumanPassage:
    score: float
    words: int
    source: str
    group: str
    kind: Kind


def length_bands(passages: Sequence[HumanPassage]) -> list[LengthBand]:
    bands = []
    for start, end in itertools.pairwise([*BAND_STARTS, math.inf]):
        scores = [passage.score for passage in passages if start <= passage.words < end]
        if len(scores) < FEWEST_PASSAGES_A_BAND:
            scores = [passage.score for passage in passages]
        falling = np.sort(scores)[::-1]
        ranks = np.unique(np.geomspace(1, len(falling), 60).round().astype(int))[::-1]
        # Counting one more keeps the rate honest at the top: no score is rarer than the sample can show.
        rates = (ranks + 1) / (len(falling) + 1)
        bands.append(LengthBand(int(start), falling[ranks - 1].round(3).tolist(), rates.round(6).tolist()))
    return bands


def run_cuts(passages: Sequence[HumanPassage], kind: Kind, seed: int) -> RunCuts:
    """Documents of each size are strung from one source, with a group's passages together, as on one site."""
    of_kind = [passage for passage in passages if passage.kind == kind]
    if len(of_kind) < FEWEST_PASSAGES_A_BAND:
        of_kind = list(passages)
    random = np.random.default_rng(seed)
    sources: dict[str, list[HumanPassage]] = {}
    for passage in sorted(of_kind, key=lambda passage: passage.group):
        sources.setdefault(passage.source, []).append(passage)
    starts = [(source, place) for source in sources.values() for place in range(len(source))]
    chosen = [starts[one] for one in random.permutation(len(starts))[:DOCUMENTS_A_SIZE]]

    def strongest_run(source: list[HumanPassage], first: int, size: int) -> float:
        scores = np.array([source[(first + step) % len(source)].score for step in range(size)])
        return float(context.run_strength(scores).max())

    strengths = [np.array([strongest_run(source, first, size) for source, first in chosen]) for size in DOCUMENT_SIZES]

    def cuts(rate: float) -> list[float]:
        """Long documents overlap, so they understate their own tail. Each passage is at least one more chance."""
        measured = np.array([tail_cut(one, rate) for one in strengths])
        by_chance = np.array([tail_cut(strengths[0], rate / size) for size in DOCUMENT_SIZES])
        return [round(cut, 3) for cut in np.maximum.accumulate(np.maximum(measured, by_chance)).tolist()]

    return RunCuts(list(DOCUMENT_SIZES), cuts(STANDARD_RATES[kind]), cuts(STANDARD_RATES[kind] * CAUTIOUS_FACTOR))


def tail_cut(values: Numbers, rate: float) -> float:
    """The value that `rate` of the population exceeds, from an exponential fit to the sample's top twentieth.

    A plain quantile so far out would rest on one or two passages.
    """
    shoulder = np.quantile(values, 1 - TAIL_SHARE)
    return float(shoulder + (values[values >= shoulder] - shoulder).mean() * math.log(TAIL_SHARE / rate))
