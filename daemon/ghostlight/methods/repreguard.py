"""RepreGuard (Chen et al., TACL 2025): generated text moves hidden states along one direction a layer."""

import numpy as np

from ghostlight.engine.reading import Floats


def directions(generated: Floats, human: Floats) -> Floats:
    """Equations 2 to 4: each layer's first principal direction of the paired differences, with generated text higher.

    Both inputs are [pairs, layers, width]. As in the authors' code the differences are not centred, because their
    mean is the signal.
    """
    differences = (generated - human).swapaxes(0, 1)  # [layers, pairs, width]
    first = np.linalg.svd(differences, full_matrices=False).Vh[:, 0]  # [layers, width]
    signs = np.where(np.einsum("lpw,lw->l", differences, first) < 0, -1, 1)
    return np.asarray(first * signs[:, None], np.float32)


def represcore(layer_means: Floats, directions: Floats) -> float:
    """Equations 5 and 6: the mean projection over tokens and layers. It is linear, so tokens are averaged first."""
    return float(np.einsum("lw,lw->l", layer_means, directions).mean())
