"""The first stage: a linear score over hashed n-grams of words, word shapes and characters. It needs no model pass."""

import functools
import re
import zlib

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.reading import Floats

BITS = 20
BUCKETS = 1 << BITS

Hashes = NDArray[np.uint64]

_TOKEN = re.compile(r"\w+(?:'\w+)?|\S")
_ENDINGS = ("ed", "ng", "ly", "on", "al", "ve", "er", "ty", "'s", "'t", "s")
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Hasher:
    def __init__(self, function_words: str) -> None:
        self._function_words = frozenset(function_words.split())
        self._hashes = functools.lru_cache(maxsize=1 << 15)(self._token_hashes)

    def features(self, text: str) -> tuple[NDArray[np.int32], Floats]:
        """The buckets that the text fills, and their values. Each of the three families has unit length."""
        families = self._families(text)
        sizes = np.array([len(family) for family in families])
        return np.concatenate(families), np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)

    def score(self, text: str, weights: NDArray[np.float16]) -> float:
        """`weights` has a value for each bucket, then the bias."""
        sums = (weights[family].sum(dtype=float) / max(len(family), 1) ** 0.5 for family in self._families(text))
        return float(sum(sums) + weights[BUCKETS])

    def _families(self, text: str) -> list[NDArray[np.int32]]:
        hashes = np.fromiter(map(self._hashes, _TOKEN.findall(text)), np.uint64)
        characters = np.frombuffer(text.encode(), np.uint8).astype(np.uint64)
        return [
            _buckets(hashes >> np.uint64(32), lengths=(1, 2), salt=1),
            _buckets(hashes & np.uint64(0xFFFFFFFF), lengths=(2, 3, 4), salt=2),
            _buckets(characters, lengths=(4,), salt=3),
        ]

    def _token_hashes(self, token: str) -> int:
        """The word's in the high half, and its shape's in the low."""
        return zlib.crc32(token.lower().encode()) << 32 | zlib.crc32(self._shape(token).encode())

    def _shape(self, token: str) -> str:
        """Function words and punctuation stay. Other words keep only their form, so that the topic drops out."""
        if token.lower() in self._function_words or not token[0].isalnum():
            return token.lower()
        if token[0].isdigit():
            return "0"
        if token[0].isupper():
            return "X"
        return "-" + next((ending for ending in _ENDINGS if token.endswith(ending)), "")


def _buckets(units: Hashes, lengths: tuple[int, ...], salt: int) -> NDArray[np.int32]:
    grams = [(units + np.uint64(salt)) * _MIX]
    for length in range(1, max(lengths)):
        shorter = grams[-1][:-1]
        grams.append(((shorter ^ (shorter >> np.uint64(29))) + units[length:]) * _MIX)
    buckets = np.concatenate([grams[length - 1] for length in lengths]) >> np.uint64(64 - BITS)
    # Several times as fast as np.unique on so few.
    ordered = np.sort(buckets.astype(np.int32))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
