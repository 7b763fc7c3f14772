"""Fitting the n-gram stage, and scoring each example with weights that never saw its source."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ghostlight.errors import InputError
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.examples import Example, balanced_weights, examples_of, source_folds
from ghostlight.fitting.progress import Track
from ghostlight.packs import ngrams
from ghostlight.packs.context import Numbers
from ghostlight.packs.rules import Rules

FEWEST_TEXTS_A_BUCKET = 4
FEWEST_PASSAGES = 20


@dataclass(frozen=True)
class Lessons:
    """The passages that a pack learns from, and what the first stage makes of them."""

    examples: list[Example]
    weights: Numbers
    folds: NDArray[np.int64]
    ngram_weights: NDArray[np.float16]
    unseen_scores: Numbers

    @classmethod
    def of(cls, rows: Sequence[Row], rules: Rules, seed: int, track: Track) -> Self:
        examples = examples_of(track(rows, "Cutting passages", len(rows)), rules.passages)
        generated = sum(example.generated for example in examples)
        if min(generated, len(examples) - generated) < FEWEST_PASSAGES:
            raise InputError(f"the sources to fit on need at least {FEWEST_PASSAGES} human and as many llm passages")
        weights, folds = balanced_weights(examples), source_folds(examples)
        return cls(examples, weights, folds, *_fit_first_stage(examples, rules, weights, folds, seed))


def feature_matrix(examples: Sequence[Example], rules: Rules) -> csr_matrix:
    buckets, values = zip(
        *map(ngrams.Hasher(rules.function_words).features, (one.text for one in examples)), strict=True
    )
    starts = np.cumsum([0, *map(len, buckets)])
    return csr_matrix((np.concatenate(values), np.concatenate(buckets), starts), (len(examples), ngrams.BUCKETS))


def _fit_first_stage(
    examples: Sequence[Example], rules: Rules, weights: Numbers, folds: NDArray[np.int64], seed: int
) -> tuple[NDArray[np.float16], Numbers]:
    """The weights to ship, and the examples' out-of-fold scores."""
    matrix = feature_matrix(examples, rules)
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
