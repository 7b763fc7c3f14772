"""The two stages' outputs as one score: the log odds of generated against human, at any length."""

import math

import numpy as np
from numpy.typing import NDArray

TYPICAL_WORDS = 70


def terms(stage_scores: list[float], words: int) -> NDArray[np.float64]:
    """Each stage's score and a constant, alone and scaled by length, since a longer passage tells more."""
    plain = np.array([*stage_scores, 1.0])
    return np.concatenate([plain, plain * math.log(words / TYPICAL_WORDS)])


def fuse(stage_scores: list[float], words: int, weights: list[float]) -> float:
    return float(terms(stage_scores, words) @ weights)
