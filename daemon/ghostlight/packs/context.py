"""How the passages of one voice lend each other evidence.

A passage is marked when it lies in a run, or in a whole voice, that human texts of this size hardly ever match, and is
itself more likely generated than not, given its neighbours. Every test only rises when any passage's evidence rises.
So a passage that has not been read counts as the floor, and reading more can add marks but never takes one away.
"""

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]


class ContextRule(Struct, frozen=True):
    floor: float = -3.0
    ceiling: float = 12.0
    longest_run: int = 12
    run_floor: float = -0.5
    """A human passage dilutes a run without ending it, so that generated paragraphs between human ones still add up."""
    run_discount: float = 0.5
    """A run's sum is divided by its length to this power: one writer's paragraphs are not independent."""
    mean_span: int = 24
    """A voice's mean is taken over at most so many passages, so that half of a long page can count alone."""
    mean_ceiling: float = 12.0
    neighbours: int = 8
    neighbour_decay: float = 0.85
    neighbour_prior: float = 0.25
    local_cut: float = 1.5
    suspect: float = 1.5
    """A scan also reads the neighbours of a passage that scores this high."""
    suspect_reach: int = 2

    @property
    def reach(self) -> int:
        """How far away a passage can still sway a verdict."""
        return max(2 * self.longest_run, self.mean_span)

    def run_strength(self, scores: Numbers) -> Numbers:
        """For each passage, the strongest run that contains it."""
        sums = np.concatenate([[0], np.cumsum(scores.clip(self.run_floor, self.ceiling))])
        starting = np.full(len(scores), -np.inf)
        strongest = starting.copy()
        for length in range(min(self.longest_run, len(scores)), 0, -1):
            count = len(scores) - length + 1
            # The strongest run from each start that is at least this long, and so holds the passage at its end.
            starting[:count] = np.maximum(starting[:count], (sums[length:] - sums[:count]) / length**self.run_discount)
            strongest[length - 1 :] = np.maximum(strongest[length - 1 :], starting[:count])
        return strongest

    def voice_mean(self, scores: Numbers) -> Numbers:
        """For each passage, the highest mean of a span that contains it."""
        clipped = scores.clip(self.floor, self.mean_ceiling)
        if len(scores) <= self.mean_span:
            return np.full(len(scores), clipped.mean())
        means = np.pad(sliding_window_view(clipped, self.mean_span).mean(axis=1), self.mean_span - 1, mode="edge")
        return np.asarray(sliding_window_view(means, self.mean_span).max(axis=1))

    def local_odds(self, scores: Numbers) -> Numbers:
        """Each passage's log odds, with the share of suspect neighbours as the prior."""
        weights = self.neighbour_decay ** np.arange(self.neighbours)
        kernel = np.concatenate([weights[::-1], [0], weights])
        clipped = scores.clip(self.floor, self.ceiling)
        suspicion = 1 / (1 + np.exp(-clipped))

        def around(values: Numbers) -> Numbers:
            return np.convolve(values, kernel)[self.neighbours : -self.neighbours] + self.neighbour_prior

        return np.asarray(clipped + np.log(around(suspicion) / around(1 - suspicion)))

    def find_marks(self, scores: Numbers, stands_alone: Flags, run_cuts: Numbers, mean_cuts: Numbers) -> Flags:
        """A row for each pair of cuts. A short passage is marked only where the full ones on both sides of it are."""
        full, short = np.flatnonzero(stands_alone), np.flatnonzero(~stands_alone)
        likely = self.local_odds(scores) > self.local_cut
        if not (len(full) and likely.any()):
            return np.zeros((len(run_cuts), len(scores)), bool)
        rare = (self.run_strength(scores) > run_cuts[:, None]) | (self.voice_mean(scores) > mean_cuts[:, None])
        marks: Flags = stands_alone & likely & rare
        following = np.searchsorted(full, short)
        before, after = full[(following - 1).clip(min=0)], full[following.clip(max=len(full) - 1)]
        marks[:, short] = marks[:, before] & marks[:, after] & likely[short]
        return marks
