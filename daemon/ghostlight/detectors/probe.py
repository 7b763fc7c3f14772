"""The deep stage: a small network reads each token's hidden states, and its outputs are pooled over the passage."""

from dataclasses import dataclass

import numpy as np

from ghostlight.surrogate.reading import Floats


def unit_states(states: Floats) -> Floats:
    """Scaled to unit root mean square, because a few tokens have states hundreds of times larger than the rest."""
    return np.asarray(states / np.sqrt(np.square(states).mean(axis=-1, keepdims=True)))


@dataclass(frozen=True)
class Probe:
    hidden_weights: Floats  # [layers * width, units]
    hidden_bias: Floats  # [units]
    head: Floats  # a weight for each unit, then the bias

    def score(self, states: Floats) -> float:
        inputs = unit_states(states).reshape(len(states), -1)  # [tokens, layers * width]
        units = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return float(units.mean(axis=0) @ self.head[:-1] + self.head[-1])
