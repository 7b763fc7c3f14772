"""Fitting the probe, and scoring each passage with weights that never saw its source."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import ridge_regression

from ghostlight.detectors.probe import Probe
from ghostlight.fitting.examples import Numbers
from ghostlight.surrogate.reading import Floats

DIMENSIONS = 640
LANDMARKS = 5000
WHITENING = 0.5
"""The widest directions mostly tell the topic. Each is shrunk by its spread to this power."""
KERNEL_SHARPNESS = 0.6
PENALTY = 0.2


def fit_probe(
    states: Floats, generated: NDArray[np.bool_], weights: Numbers, folds: NDArray[np.int64]
) -> tuple[Probe, Numbers]:
    """The probe, and the passages' out-of-fold scores. `states` is [passages, layers, width]."""
    probe = _unweighted_probe(states)
    similarities = probe.similarities(probe.project(states))
    # Nystroem's features, in which kernel regression is ridge regression.
    among_landmarks = probe.similarities(probe.landmarks).astype(np.float64) + 1e-4 * np.eye(len(probe.landmarks))
    basis = np.linalg.inv(np.linalg.cholesky(among_landmarks)).T.astype(np.float32)
    features = similarities @ basis
    targets, weights = np.where(generated, 1, -1).astype(np.float32), weights / weights.mean()

    def fit(rows: NDArray[np.bool_]) -> Floats:
        fitted = ridge_regression(
            features[rows], targets[rows], PENALTY, sample_weight=weights[rows], solver="cholesky"
        )
        return np.asarray(basis @ fitted, np.float32)

    unseen_scores = np.zeros(len(states))
    for fold in np.unique(folds):
        unseen_scores[folds == fold] = similarities[folds == fold] @ fit(folds != fold)
    return replace(probe, weights=fit(np.ones(len(states), bool))), unseen_scores


def _unweighted_probe(states: Floats) -> Probe:
    flat = states.reshape(len(states), -1)
    centre, spread = flat.mean(axis=0), flat.std(axis=0) + 1e-6
    components = PCA(min(DIMENSIONS, *flat.shape), svd_solver="covariance_eigh").fit((flat - centre) / spread)
    variances = components.explained_variance_
    projection = components.components_.T / spread[:, None] / (variances + np.median(variances)) ** (WHITENING / 2)
    projection *= np.sqrt(KERNEL_SHARPNESS / np.square((flat - centre) @ projection).sum(axis=1).mean())
    probe = Probe(centre, _as_stored(projection), np.zeros(0, np.float32), np.zeros(0, np.float32))
    return replace(probe, landmarks=_as_stored(probe.project(states[:LANDMARKS])))


def _as_stored(values: Floats) -> Floats:
    """Half precision halves the pack. Rounding before the fit means that what ships is what was fitted."""
    return values.astype(np.float16).astype(np.float32)
