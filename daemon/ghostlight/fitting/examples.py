"""The passages that a pack learns from, with weights that balance sources, genres and labels."""

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ghostlight.fitting.corpus import Row
from ghostlight.packs.context import Numbers
from ghostlight.passages.splitting import PassageRules, split_passages

FOLDS = 4
MOST_OVERLAP_OF_A_REWRITE = 0.15
"""A polished text that keeps less of its original than this is the model's own wording."""

STYLED_WEIGHT = 2.0
"""Text written to pass as human is scarce, and is what a detector most often misses."""
SITE_WEIGHT = 1.6
"""Real sites are what users read. Benchmarks are older and narrower."""

_PLACEHOLDER = re.compile(r"\[[A-Za-z][^\]]{2,40}\]")
# Nearly all human text in a corpus is from before 2023, so what came later would give the label away.
_RECENT_NAME = re.compile(
    r"ChatGPT|GPT-?[3-9]|Claude|Anthropic|Gemini|Copilot|DeepSeek|Qwen|\bLLMs?\b|\bMCP\b|[Aa]gentic"
)
_RECENT_YEAR = re.compile(r"\b202[3-9]\b")
ABOUT_AI = re.compile(r"\bAI\b|(?i:artificial intelligence|machine learning|deep learning|neural net|language model)")
# Some benchmarks were tokenised, or lost their line breaks, on one side only.
_SPLIT_OFF = re.compile(r" (?=[,.!?;:](?: |$)|n't\b|'(?:s|m|re|ve|d|ll)\b)")
_GLUED = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ])")


@dataclass(frozen=True)
class Example:
    text: str
    words: int
    generated: bool
    row: Row


def examples_of(rows: Iterable[Row], rules: PassageRules) -> list[Example]:
    """Passages as the product would cut them, each text once, and without what gives the label away."""
    examples: dict[str, Example] = {}
    for row in rows:
        is_rewrite = row.label == "polished" and row.overlap is not None and row.overlap < MOST_OVERLAP_OF_A_REWRITE
        if row.label in ("human", "llm") or is_rewrite:
            for passage in split_passages(row.document(), None, rules):
                original = row.text[passage.ranges[0].start : passage.ranges[-1].end]
                if not (passage.reason or _PLACEHOLDER.search(original) or _RECENT_NAME.search(original)):
                    text = _without_artefacts(passage.text)
                    examples.setdefault(text, Example(text, passage.words, row.label != "human", row))
    return list(examples.values())


def _without_artefacts(text: str) -> str:
    years_back = 4 + len(text) % 16
    text = _RECENT_YEAR.sub(lambda year: str(int(year[0]) - years_back), text)
    return _GLUED.sub(" ", _SPLIT_OFF.sub("", text))


def balanced_weights(examples: Sequence[Example]) -> Numbers:
    """A source counts by the root of its size. The labels are drawn level in each genre, and on the topic of AI."""
    cells = [(example.row.source, example.row.style, example.generated) for example in examples]
    sizes = Counter(cells)
    weights = np.array([sizes[cell] ** -0.5 for cell in cells])
    weights *= [STYLED_WEIGHT if one.row.style else SITE_WEIGHT if one.row.site else 1 for one in examples]
    generated = np.array([example.generated for example in examples])
    genres = np.array([str(example.row.domain) for example in examples])
    for genre in np.unique(genres):
        sides = [(genres == genre) & (generated == label) for label in (False, True)]
        if all(side.any() for side in sides):
            factor = np.clip((weights[sides[0]].sum() / weights[sides[1]].sum()) ** 0.35, 0.5, 2)
            weights[sides[0]] /= factor
            weights[sides[1]] *= factor
    about_ai = np.array([bool(ABOUT_AI.search(example.text)) for example in examples])
    for side in (generated, ~generated):
        weights[side] *= len(examples) / 2 / weights[side].sum()
    if (about_ai & generated).any() and (about_ai & ~generated).any():
        factor = np.clip(np.sqrt(weights[about_ai & generated].sum() / weights[about_ai & ~generated].sum()), 1 / 3, 3)
        weights[about_ai] *= np.where(generated[about_ai], 1 / factor, factor)
    return weights


def source_folds(examples: Sequence[Example]) -> NDArray[np.int64]:
    """Whole sources, dealt out so that each fold has human, generated and mixed ones. Too few are divided by group."""
    labels: dict[str, set[bool]] = {}
    for example in examples:
        labels.setdefault(example.row.source, set()).add(example.generated)
    order = sorted(labels, key=lambda source: (sorted(labels[source]), source))
    if min(sum(label in found for found in labels.values()) for label in (False, True)) < FOLDS:
        return np.array([zlib.crc32(str(example.row.group).encode()) % FOLDS for example in examples])
    fold = {source: place % FOLDS for place, source in enumerate(order)}
    return np.array([fold[example.row.source] for example in examples])


def mining_chances(examples: Sequence[Example], weights: Numbers, first_scores: Numbers) -> Numbers:
    """How much each example deserves a model pass. Those that mislead the first stage deserve it most."""
    generated = np.array([example.generated for example in examples])
    human_scores = np.sort(first_scores[~generated])
    human_share_above = 1 - np.searchsorted(human_scores, first_scores) / len(human_scores)
    hard = np.where(generated, human_share_above > 0.03, human_share_above < 0.3)
    return weights * np.where(hard, np.where(generated, 1.6, 3), 0.7)


def lots(examples: Sequence[Example], seed: int) -> Numbers:
    """A number in (0, 1) for each text. It does not depend on the other texts, so stored readings stay useful."""
    digests = (hashlib.sha256(f"{seed} {example.text}".encode()).digest() for example in examples)
    return np.array([(int.from_bytes(digest[:6]) + 0.5) / 2**48 for digest in digests])
