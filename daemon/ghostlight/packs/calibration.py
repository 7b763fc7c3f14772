"""What scores mean, measured on human text from sources that the fit never saw."""

import bisect
import math

import numpy as np
from msgspec import Struct

from ghostlight.readers.document import Kind
from ghostlight.results import MethodRange

POSSIBLY_RATE = 0.01


class LengthBand(Struct, frozen=True):
    fewest_words: int
    scores: list[float]
    """Rising."""
    rates: list[float]
    """The share of human passages that reach each score."""


class RunCuts(Struct, frozen=True):
    """The run strength that a mark needs, by the number of passages in the document."""

    passages: list[int]
    standard: list[float]
    cautious: list[float]


class Calibration(Struct, frozen=True):
    layers: tuple[int, ...]
    """The layers whose inputs the probe reads."""
    fusion: list[float]
    estimate: list[float]
    """Fusion weights for the first stage alone."""
    gates: dict[Kind, float]
    """A scan clears a passage whose first-stage score is below this."""
    bands: list[LengthBand]
    cuts: dict[Kind, RunCuts]
    methods: dict[str, MethodRange]

    def human_rate(self, score: float, words: int) -> float:
        band = self.bands[bisect.bisect_right(self.bands, words, key=lambda band: band.fewest_words) - 1]
        return float(np.interp(score, band.scores, band.rates))

    def run_cut(self, kind: Kind, passages: int, cautious: bool = False) -> float:
        """Past the largest size measured, the cut rises as chance runs do: with the logarithm of the size."""
        cuts = self.cuts[kind]
        measured = np.interp(math.log(passages), np.log(cuts.passages), cuts.cautious if cautious else cuts.standard)
        return float(measured) + max(0, math.log(passages / cuts.passages[-1]))
