"""Fitting the probe, and scoring each passage with weights that never saw its source."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.decomposition import PCA

from ghostlight.engine.reading import Floats
from ghostlight.packs.context import Numbers
from ghostlight.packs.probe import Probe

DIMENSIONS = 640
LANDMARKS = 5000
WHITENING = 0.7
"""The widest directions mostly tell the topic. Each is shrunk by its spread to this power."""
KERNEL_SHARPNESS = 0.6
PENALTY = 0.3


def fit_probe(
    states: Floats, generated: NDArray[np.bool_], weights: Numbers, folds: NDArray[np.int64]
) -> tuple[Probe, Numbers]:
    """The probe, and the passages' out-of-fold scores. `states` is [passages, layers, width]."""
    probe = _unweighted_probe(states)
    similarities = probe.similarities(probe.project(states))
    targets, roots = np.where(generated, 1, -1), np.sqrt(weights / weights.mean())

    def fit(rows: NDArray[np.bool_]) -> Floats:
        """Kernel ridge regression. The first rows are the landmarks, and a held-out one must not take part."""
        used = np.flatnonzero(rows[: len(probe.landmarks)])
        design = similarities[np.ix_(rows, used)] * roots[rows, None]
        smoothness = similarities[np.ix_(used, used)] + 1e-2 * np.eye(len(used))
        fitted = np.zeros(len(probe.landmarks), np.float32)
        fitted[used] = solve(
            design.T @ design + PENALTY * smoothness, design.T @ (targets * roots)[rows], assume_a="pos"
        )
        return fitted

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
