"""What scores mean, measured on human text from sources that the fit never saw."""

import bisect
import math
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ghostlight.packs.context import Numbers
from ghostlight.readers.document import Kind
from ghostlight.results import MethodRange

POSSIBLY_RATE = 0.01
TYPICAL_WORDS = 70

VoiceKind = Literal[Kind, "comment"]


class LengthBand(Struct, frozen=True):
    fewest_words: int
    scores: list[float]
    """Rising."""
    rates: list[float]
    """The share of human passages that reach each score."""


class Cuts(Struct, frozen=True):
    """What a mark needs, by the number of passages in the voice."""

    passages: list[int]
    standard: list[float]
    cautious: list[float]

    def at(self, passages: int) -> Numbers:
        """The standard and the cautious cut."""
        sizes = np.log(self.passages)
        return np.array([np.interp(math.log(passages), sizes, cuts) for cuts in (self.standard, self.cautious)])


class Exit(Struct, frozen=True):
    """An early exit of a trained judge. A passage stops here unless its score lies between `clear` and `accept`."""

    fusion: list[float]
    clear: float
    accept: float
    accept_in_company: float
    """For a scan of a passage whose neighbours look generated too, since it then needs less to be marked."""


class Calibration(Struct, frozen=True, kw_only=True):
    layers: tuple[int, ...] = ()
    """The layers whose inputs a probe reads."""
    fusion: list[float]
    """For the probe, or a trained judge's last exit."""
    estimate: list[float]
    """Fusion weights for the first stage alone."""
    exits: list[Exit] = []
    company: float | None = None
    """A passage is in company where the mean estimate around it is above this."""
    gates: dict[Kind, float]
    """A scan clears a passage whose first-stage score is below this."""
    bands: list[LengthBand]
    cuts: dict[VoiceKind, Cuts]
    """For the strength of a run."""
    mean_cuts: dict[VoiceKind, Cuts] = {}
    methods: dict[str, MethodRange]

    def human_rate(self, score: float, words: int) -> float:
        band = self.bands[bisect.bisect_right(self.bands, words, key=lambda band: band.fewest_words) - 1]
        return float(np.interp(score, band.scores, band.rates))

    def cuts_for(self, kind: VoiceKind, passages: int) -> tuple[Numbers, Numbers]:
        """For a run and for the voice's mean, each standard and cautious."""
        if kind not in self.cuts:
            # Format 1 has none for comments. The cautious cut of a page keeps their promise.
            runs, means = self.cuts_for("page", passages)
            return runs[[1, 1]], means[[1, 1]]
        cuts = self.cuts[kind]
        # Past the largest size measured, a cut rises as chance runs do: with the logarithm of the size.
        rise = max(0, math.log(passages / cuts.passages[-1]))
        means = self.mean_cuts[kind].at(passages) + rise / 4 if kind in self.mean_cuts else np.full(2, np.inf)
        return cuts.at(passages) + rise, means


def fusion_terms(stage_scores: list[float], words: int) -> NDArray[np.float64]:
    """Each stage's score and a constant, alone and scaled by length, since a longer passage tells more."""
    plain = np.array([*stage_scores, 1.0])
    return np.concatenate([plain, plain * math.log(words / TYPICAL_WORDS)])


def fuse(stage_scores: list[float], words: int, weights: list[float]) -> float:
    """The stages' outputs as one score: the log odds of generated against human, at any length."""
    length = math.log(words / TYPICAL_WORDS)
    plain = [*stage_scores, 1.0]
    return sum(score * (weights[place] + length * weights[place + len(plain)]) for place, score in enumerate(plain))
