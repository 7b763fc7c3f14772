"""Weighing the stages' outputs into log odds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ghostlight.fitting.examples import Example
from ghostlight.packs.calibration import fusion_terms
from ghostlight.packs.context import Numbers


def fit_fusion(examples: Sequence[Example], weights: Numbers, stages: Sequence[Numbers]) -> list[float]:
    """The scores must be of sources that their stage never saw, so that each is trusted only as far as it holds."""
    terms = [fusion_terms(scores, example.words) for example, *scores in zip(examples, *stages, strict=True)]
    generated = np.array([example.generated for example in examples])
    words = np.array([example.words for example in examples])
    model = LogisticRegression(fit_intercept=False)
    model.fit(terms, generated, sample_weight=_level_by_length(weights / weights.mean(), generated, words))
    return [round(weight, 5) for weight in model.coef_[0].tolist()]


def _level_by_length(weights: Numbers, generated: NDArray[np.bool_], words: NDArray[np.int64]) -> Numbers:
    """Both labels weigh the same at every length, or length itself would count as evidence."""
    band = np.digitize(words, [25, 40, 55, 70, 100, 140])
    cell = 2 * band + generated
    return np.asarray(weights * np.bincount(band, weights)[band] / np.bincount(cell, weights)[cell] / 2)
