"""The deep stage: kernel regression on a passage's pooled hidden states.

It compares the passage with landmark passages of known origin. Far from all of them it has little to say, which is the
safe answer for a kind of text that the fit never saw.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ghostlight.engine.reading import Floats


@dataclass(frozen=True)
class Probe:
    centre: Floats  # [layers * width]
    projection: Floats  # [layers * width, dimensions]
    landmarks: Floats  # [landmarks, dimensions]
    weights: Floats  # [landmarks]

    def project(self, states: Floats) -> Floats:
        """[passages, layers, width] to [passages, dimensions]."""
        return (states.reshape(len(states), -1) - self.centre) @ self.projection

    def similarities(self, points: Floats) -> Floats:
        """The Gaussian kernel exp(-|point - landmark|^2), as [points, landmarks]."""
        lengths = np.square(points).sum(axis=1, keepdims=True)
        return np.asarray(np.exp(2 * points @ self.landmarks.T - lengths - self._landmark_lengths))

    def score(self, states: Floats) -> float:
        return float(self.similarities(self.project(states[None]))[0] @ self.weights)

    @cached_property
    def _landmark_lengths(self) -> Floats:
        return np.asarray(np.square(self.landmarks).sum(axis=1))
