"""The texts that a judge is shown: drawn, cropped, disturbed and spliced, with both labels treated alike."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ghostlight.engine.convert import DOCUMENT_START

CROP_WORDS = (25, 90)
"""A short crop costs less and is harder, and a mean over tokens carries over to longer passages."""
TEXTS_A_LABEL = 8
"""In one batch."""

_SENTENCE_START = re.compile(r"(?<=[.!?]) (?=[\"A-Z])")


@dataclass(frozen=True)
class Sample:
    text: str
    tokens: list[int]


@dataclass(frozen=True)
class Batch:
    tokens: NDArray[np.int64]  # [texts, 1 + length]
    generated: NDArray[np.float32]  # [texts, length]: each token's label


def _typing_slips(text: str, chance: random.Random) -> str:
    def slip(found: re.Match[str]) -> str:
        word, place = found[0], chance.randrange(1, len(found[0]) - 1)
        swapped = word[:place] + word[place + 1] + word[place] + word[place + 2 :]
        return chance.choice([swapped, word[:place] + word[place + 1 :]]) if chance.random() < 0.05 else word

    return re.sub(r"[a-z]{4,}", slip, text)


NOISES: list[tuple[float, Callable[[str, random.Random], str]]] = [
    (0.35, lambda text, chance: text.replace("—", chance.choice([", ", " - ", "; "]))),
    (0.04, lambda text, _: text.lower()),
    (0.04, lambda text, _: re.sub(r"(?<=\w)'(?=\w)", "", text)),
    (0.05, lambda text, chance: re.sub(",(?= )", lambda _: chance.choice([",", ""]), text)),
    (0.06, _typing_slips),
]
"""What a person, or a request to sound like one, does to a text, with how often a sample gets it."""


class Sampler:
    def __init__(self, checkpoint: Path, seed: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        self._start = self._tokenizer.get_vocab()[DOCUMENT_START]
        self.chance = random.Random(seed)

    def encode(self, text: str) -> list[int]:
        return [self._start, *self._tokenizer.encode(text).ids]

    def sample(self, passage: str) -> Sample:
        words = self.chance.randint(*CROP_WORDS)
        later = (found.end() for found in _SENTENCE_START.finditer(passage))
        start = self.chance.choice([0, *(place for place in later if passage.count(" ", place) >= words)])
        text = " ".join(passage[start:].split(" ")[:words])
        for share, disturb in NOISES:
            if self.chance.random() < share:
                text = disturb(text, self.chance)
        return Sample(text, self.encode(text))

    def batches(self, human: Sequence[Sample], generated: Sequence[Sample]) -> list[Batch]:
        """All texts of a batch are cut to one length, so nothing is padded and length never tells the label."""
        groups = zip(by_length(human, TEXTS_A_LABEL), by_length(generated, TEXTS_A_LABEL), strict=True)
        batches = [self._batch(*sides) for sides in groups]
        return self.chance.sample(batches, len(batches))

    def _batch(self, human: list[Sample], generated: list[Sample]) -> Batch:
        length = min(len(sample.tokens) for sample in (*human, *generated))
        rows = []
        for number, pair in enumerate(zip(human, generated, strict=True)):
            for label, sample in enumerate(pair):
                other = pair[1 - label]
                tokens, other_tokens = (sample.tokens, []) if number else self._splice(sample.text, other.text, length)
                labels = [label] * len(tokens) + [1 - label] * len(other_tokens)
                rows.append(([*tokens, *other_tokens][:length], labels[1:length]))
        return Batch(np.array([row[0] for row in rows]), np.array([row[1] for row in rows], np.float32))

    def _splice(self, first: str, second: str, length: int) -> tuple[list[int], list[int]]:
        """One text up to the sentence end nearest the middle, and then the other."""
        openings = [self.encode(first[: found.start()]) for found in _SENTENCE_START.finditer(first)]
        opening = min([*openings, self.encode(first)], key=lambda tokens: abs(len(tokens) - length / 2))
        # A leading space can save a token or two, so the text is repeated to be sure of the length.
        return opening, self.encode(f" {second}" * 2)[1:]


def by_length(samples: Sequence[Sample], size: int) -> list[list[Sample]]:
    ordered = sorted(samples, key=lambda sample: len(sample.tokens))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]
