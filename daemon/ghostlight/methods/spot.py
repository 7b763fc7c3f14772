"""SPOT (Text Source Prediction from Originality Score Thresholding).

People choose words that a language model ranks lower than those that a model would choose.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghostlight.methods.threshold import best_threshold

CONTEXT_TOKENS = 24
"""The paper's short context. These tokens are read but not scored."""


def originality(ranks: NDArray[np.int32], vocabulary_size: int, context: int = CONTEXT_TOKENS) -> float:
    """Equations 2 and 3: ten times the mean of rank / vocabulary size. Higher is more human.

    A text shorter than two contexts gives its first half as the context.
    """
    scored = ranks[min(context, len(ranks) // 2) :]
    return float(10 * np.mean(scored / vocabulary_size))


def threshold(human: ArrayLike, generated: ArrayLike) -> float:
    """Equation 4: a text is human above this. It belongs to the surrogate, not to the text's source."""
    return best_threshold(higher=human, lower=generated)
