"""What the models' passes show about a passage, and the cache of it."""

import hashlib
import threading
from collections import OrderedDict
from dataclasses import dataclass

from ghostlight.engine.reading import TokenLogits, WholePass
from ghostlight.results import Scores, Word

CACHED_PASSAGES = 30_000


@dataclass(frozen=True, slots=True)
class Finding:
    logits: tuple[float, ...] = ()
    """The judge's, at each exit that it reached. A probe has one."""
    tokens: TokenLogits | None = None
    scores: Scores | None = None
    words: list[Word] | None = None


class FindingCache:
    """In memory, by a hash of the text. It holds numbers only, and forgets the least recently used."""

    def __init__(self, capacity: int = CACHED_PASSAGES) -> None:
        self._capacity = capacity
        self._findings: OrderedDict[bytes, Finding] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, task: str, text: str) -> Finding | None:
        key = _key(task, text)
        with self._lock:
            if key in self._findings:
                self._findings.move_to_end(key)
            return self._findings.get(key)

    def put(self, task: str, text: str, finding: Finding) -> None:
        with self._lock:
            self._findings[_key(task, text)] = finding
            if len(self._findings) > self._capacity:
                self._findings.popitem(last=False)


def _key(task: str, text: str) -> bytes:
    return hashlib.blake2b(f"{task} {text}".encode(), digest_size=16).digest()


def ranked_words(whole: WholePass) -> list[Word]:
    """Tokens joined into words, each with the space before it. Together they spell the normalised text."""
    words: list[tuple[bytes, int]] = []
    for piece, rank in zip(whole.pieces, whole.ranks.tolist(), strict=True):
        if words and not piece.startswith(b" "):
            words[-1] = (words[-1][0] + piece, max(words[-1][1], rank))
        else:
            words.append((piece, rank))
    return [Word(spelling.decode(errors="ignore"), rank) for spelling, rank in words]
