"""IED and IEGD (Information Entropy for LLM-generated Text Detection, sections 3.2 and 3.3).

Each word is looked up in a table, and the values go through a frozen backbone to a trained head. The paper's backbone
is BERT; ours is a bank of random convolutions, which numpy can run.
"""

import re
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.reading import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

BACKBONE_SPAN = 3
BACKBONE_FEATURES = 768

_WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


def word_keys(text: str) -> NDArray[np.uint32]:
    """The text's 1-grams. Tables are keyed by hash, so that a pack holds no corpus text."""
    return np.array([zlib.crc32(word.encode()) for word in _WORD.findall(text.lower())], np.uint32)


def entropy_table(counts: "csr_matrix") -> Floats:
    """IED, equations 2 and 3: -q log2 q, with q the word's frequency. `counts` is [documents, words]."""
    q = np.asarray(counts.sum(axis=0)).ravel() / counts.sum()
    return np.asarray(-q * np.log2(q), np.float32)


def gain_table(counts: "csr_matrix") -> Floats:
    """IEGD, section 3.3: H(D) - H(D|g), with D split into the documents with the word g and those without."""
    overall = np.asarray(counts.sum(axis=0), np.float64).ravel()
    having = counts.sign().T.tocsr()
    beside = (having @ counts).tocsr()  # row g: the word counts of the documents that have g
    gains = np.empty(len(overall), np.float32)
    total, total_terms = overall.sum(), _c_log_c(overall)
    for g, share in enumerate(np.diff(having.indptr) / counts.shape[0]):
        row = slice(*beside.indptr[g : g + 2])
        inside, before = beside.data[row], overall[beside.indices[row]]
        with_g = _entropy(inside.sum(), _c_log_c(inside))
        without_g = _entropy(total - inside.sum(), total_terms - _c_log_c(before) + _c_log_c(before - inside))
        gains[g] = _entropy(total, total_terms) - share * with_g - (1 - share) * without_g
    return gains


def _c_log_c(counts: NDArray[np.float64]) -> float:
    return float(counts @ np.log2(np.maximum(counts, 1)))


def _entropy(total: float, c_log_c: float) -> float:
    """-sum(q log2 q) for q = c / total, which is log2(total) - sum(c log2 c) / total."""
    return float(np.log2(total) - c_log_c / total) if total else 0.0


def draw_backbone(seed: int) -> Floats:
    """[span + 1, features]: kernels over neighbouring values at many scales, then a phase for each."""
    random = np.random.default_rng(seed)
    kernels = random.normal(size=(BACKBONE_SPAN, BACKBONE_FEATURES)) * 10 ** random.uniform(-1, 2, BACKBONE_FEATURES)
    kernels[1:] *= random.random((BACKBONE_SPAN - 1, BACKBONE_FEATURES)) < 0.3
    return np.vstack([kernels, random.uniform(0, 2 * np.pi, BACKBONE_FEATURES)]).astype(np.float32)


@dataclass(frozen=True)
class EntropyDetector:
    keys: NDArray[np.uint32]  # sorted
    table: Floats
    backbone: Floats
    head: Floats  # a weight for each backbone feature, then the bias

    def vector(self, text: str) -> Floats:
        """The paper's e: each word's value, and 0 for a word that the table lacks."""
        keys = word_keys(text)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.table[places], np.float32(0))

    def hidden(self, text: str) -> Floats:
        """The paper's z. The values span five orders of magnitude, so they enter on a logarithmic scale."""
        values = np.pad(np.arcsinh(self.vector(text) * np.float32(1e5)), (BACKBONE_SPAN, 0))
        windows = np.lib.stride_tricks.sliding_window_view(values, BACKBONE_SPAN)
        return np.asarray(np.cos(windows @ self.backbone[:-1] + self.backbone[-1]).mean(axis=0))

    def score(self, text: str) -> float:
        """The head's output, from 0 to 1. Above 0.5 the method calls the text generated."""
        return float(0.5 + 0.5 * np.tanh((self.hidden(text) @ self.head[:-1] + self.head[-1]) / 2))
