"""Each sentence's part in a passage's score."""

import itertools
import re
from collections.abc import Iterator, Mapping

import numpy as np

from ghostlight.engine.reading import TokenLogits
from ghostlight.passages.normalise import normalise
from ghostlight.passages.splitting import Passage
from ghostlight.readers.document import Range

FEWEST_CHARACTERS = 20
"""Anything shorter is joined to the next sentence: it is an abbreviation, or too little to judge."""

_GAP = re.compile(r"[.!?…][^\w\s]{0,4}(\s+)(?=[^\w\s]{0,4}[A-Z0-9])")


def sentence_logits(
    passage: Passage, texts: Mapping[str, str], tokens: TokenLogits
) -> Iterator[tuple[Range, str, float]]:
    """Each sentence that was read, with its normalised text and the mean logit of its tokens."""
    sentences = [sentence for part in passage.ranges for sentence in _sentences(texts[part.block], part)]
    spellings = [normalise(texts[one.block][one.start : one.end]) for one in sentences]
    # Tokens lie in the normalised text. Sentences normalised one by one add up to nearly the same length.
    ends = np.cumsum([len(text.encode()) + 1 for text in spellings])
    edges = np.searchsorted(tokens.ends, ends * (len(passage.text.encode()) + 1) / ends[-1], "right")
    for sentence, text, (first, end) in zip(sentences, spellings, itertools.pairwise([0, *edges]), strict=True):
        if first < end:
            yield sentence, text, float(tokens.logits[first:end].mean())


def _sentences(text: str, part: Range) -> Iterator[Range]:
    start = part.start
    for gap in _GAP.finditer(text, part.start, part.end):
        if min(gap.start(1) - start, part.end - gap.end()) >= FEWEST_CHARACTERS:
            yield Range(part.block, start, gap.start(1))
            start = gap.end()
    yield Range(part.block, start, part.end)
