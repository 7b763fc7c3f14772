"""How the passages of a document lend each other evidence.

A passage is marked when it lies in a run that human documents of this size hardly ever have, and is itself more
likely generated than not, given its neighbours. Both tests only rise when any passage's evidence rises. So a passage
that has not been read counts as FLOOR, and reading more can add marks but never takes one away.
"""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

FLOOR, CEILING = -3.0, 12.0
LONGEST_RUN = 12
RUN_FLOOR = -0.5
"""A human passage dilutes a run without ending it, so that generated paragraphs between human ones still add up."""
RUN_DISCOUNT = 0.5
"""A run's sum is divided by its length to this power: one writer's paragraphs are not independent."""
NEIGHBOUR_WEIGHTS = 0.85 ** np.arange(8)
LOCAL_CUT = 1.5
SUSPECT = 1.5
"""A scan also reads the neighbours of a passage that scores this high."""
SUSPECT_REACH = 2


def run_strength(scores: Numbers) -> Numbers:
    """For each passage, the strongest run that contains it."""
    sums = np.concatenate([[0], np.cumsum(scores.clip(RUN_FLOOR, CEILING))])
    strongest = np.full(len(scores), -np.inf)
    for length in range(1, min(LONGEST_RUN, len(scores)) + 1):
        runs = (sums[length:] - sums[:-length]) / length**RUN_DISCOUNT
        for offset in range(length):
            members = strongest[offset : offset + len(runs)]
            np.maximum(members, runs, out=members)
    return strongest


def local_odds(scores: Numbers) -> Numbers:
    """Each passage's log odds, with the share of suspect neighbours as the prior."""
    kernel = np.concatenate([NEIGHBOUR_WEIGHTS[::-1], [0], NEIGHBOUR_WEIGHTS])
    suspicion = 1 / (1 + np.exp(-scores.clip(FLOOR, CEILING)))

    def around(values: Numbers) -> Numbers:
        return np.convolve(values, kernel)[len(NEIGHBOUR_WEIGHTS) : -len(NEIGHBOUR_WEIGHTS)] + 0.25

    return np.asarray(scores.clip(FLOOR, CEILING) + np.log(around(suspicion) / around(1 - suspicion)))


def find_marks(scores: Numbers, stands_alone: Flags, cut: float) -> Flags:
    """A short passage is marked only where the full ones on both sides of it are."""
    likely = local_odds(scores) > LOCAL_CUT
    marks = stands_alone & likely & (run_strength(scores) > cut)
    full, short = np.flatnonzero(stands_alone), np.flatnonzero(~stands_alone)
    if not len(full):
        return marks
    following = np.searchsorted(full, short)
    before, after = full[(following - 1).clip(min=0)], full[following.clip(max=len(full) - 1)]
    marks[short] = marks[before] & marks[after] & likely[short]
    return marks
