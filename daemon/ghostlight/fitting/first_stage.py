"""Fitting the n-gram stage, and scoring each example with weights that never saw its source."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ghostlight.fitting.examples import Example, Numbers
from ghostlight.packs import ngrams

FEWEST_TEXTS_A_BUCKET = 4


def fit_first_stage(
    examples: Sequence[Example], weights: Numbers, folds: NDArray[np.int64], seed: int
) -> tuple[NDArray[np.float16], Numbers]:
    """The weights to ship, and the examples' out-of-fold scores."""
    buckets, values = zip(*(ngrams.features(example.text) for example in examples), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(buckets), starts), (len(examples), ngrams.BUCKETS))
    generated = np.array([example.generated for example in examples])
    unseen_scores = np.zeros(len(examples))
    for fold in np.unique(folds):
        held = folds == fold
        fitted = _fit(matrix[~held], generated[~held], weights[~held], seed)
        unseen_scores[held] = matrix[held] @ fitted[:-1] + fitted[-1]
    return _fit(matrix, generated, weights, seed).astype(np.float16), unseen_scores


def _fit(matrix: csr_matrix, generated: NDArray[np.bool_], weights: Numbers, seed: int) -> Numbers:
    """Logistic regression on buckets scaled by how unevenly the two labels use them (as in NB-SVM)."""
    present = matrix.sign()
    used = np.flatnonzero(present.T @ np.ones(len(weights)) >= FEWEST_TEXTS_A_BUCKET)
    counts = [(present.T @ (weights * side))[used] + 5 for side in (generated, ~generated)]
    scale = np.sqrt(np.abs(np.log(counts[0] / counts[0].sum() * counts[1].sum() / counts[1])))
    model = LogisticRegression(C=4, solver="liblinear", dual=True, tol=0.3, max_iter=15, random_state=seed)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit(matrix[:, used] @ diags(scale), generated, sample_weight=weights)
    fitted = np.zeros(ngrams.BUCKETS + 1)
    fitted[used], fitted[-1] = model.coef_[0] * scale, model.intercept_[0]
    return fitted
