"""The cut that RepreGuard prescribes, which also serves as SPOT's threshold for a surrogate."""

import numpy as np
from numpy.typing import ArrayLike


def best_threshold(higher: ArrayLike, lower: ArrayLike) -> float:
    """Its equation 7: the cut that maximises TPR - FPR, where the `higher` class is the one above it."""
    above, below = np.sort(higher), np.sort(lower)
    values = np.unique(np.concatenate([above, below]))
    cuts = (values[:-1] + values[1:]) / 2 if len(values) > 1 else values
    gain = np.searchsorted(below, cuts, "right") / len(below) - np.searchsorted(above, cuts, "right") / len(above)
    return float(cuts[gain.argmax()])
