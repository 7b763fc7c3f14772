"""An engine that keeps its readings on disk, so that an interrupted fit or evaluation resumes."""

import hashlib
import io
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ghostlight.engine.catalogue import Models
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, JudgeAsk, JudgeReading, Reading, WholePass, settling_exit
from ghostlight.errors import GhostlightError
from ghostlight.pipeline.checker import wants_gpu
from ghostlight.results import Priority

ASKS_AHEAD = 256
FILE = "readings.sqlite"

Question = TypeVar("Question", Ask, JudgeAsk)
Answer = TypeVar("Answer")


class StoredEngine(Engine):
    """Keyed by a hash of the text. States can give a text away, so the product's checks never use this."""

    def __init__(self, models: Models, folder: Path) -> None:
        super().__init__(models, use_gpu=wants_gpu())
        self._surrogate, self._judge = repr(models.surrogate), models.judge_path.stem
        self._storing = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = sqlite3.connect(folder / FILE, check_same_thread=False, isolation_level=None)
            self._store.executescript(
                "pragma journal_mode = wal; pragma synchronous = normal;"
                "create table if not exists readings (key blob primary key, content blob)"
            )
        except (OSError, sqlite3.Error) as error:
            raise GhostlightError(f"cannot keep readings in {folder}: {error}") from error

    def read(self, asks: Sequence[Ask], priority: Priority = "visible") -> list[Reading]:
        keys = [(self._surrogate, ask) for ask in asks]
        missing = [key for key in keys if self._get(key) is None]
        for key, reading in zip(
            missing, super().read([ask for _, ask in missing], priority) if missing else [], strict=True
        ):
            arrays: dict[str, Any] = {**(vars(reading.whole) if reading.whole else {}), "states": reading.states}
            arrays.pop("pieces", None)
            content = io.BytesIO()
            np.savez(content, **arrays)
            self._put(key, content.getvalue())
        return [_reading(self._get(key) or b"") for key in keys]

    def judge(self, asks: Sequence[JudgeAsk], priority: Priority = "visible") -> list[JudgeReading]:
        """Only the exits' logits are kept. They serve any later ask that would stop no later."""
        readings = {number: stored for number, ask in enumerate(asks) if (stored := self._stored_logits(ask))}
        if missing := [number for number in range(len(asks)) if number not in readings]:
            readings.update(zip(missing, super().judge([asks[number] for number in missing], priority), strict=True))
            for number in missing:
                self._put((self._judge, asks[number].text), np.array(readings[number].logits).tobytes())
        return [readings[number] for number in range(len(asks))]

    def _stored_logits(self, ask: JudgeAsk) -> JudgeReading | None:
        logits = np.frombuffer(self._get((self._judge, ask.text)) or b"").tolist()
        reached = None if ask.tokens else settling_exit(logits, ask.bounds)
        return None if reached is None else JudgeReading(tuple(logits[: reached + 1]))

    def _get(self, key: object) -> bytes | None:
        with self._storing:
            row = self._store.execute("select content from readings where key = ?", [_hashed(key)]).fetchone()
        return bytes(row[0]) if row else None

    def _put(self, key: object, content: bytes) -> None:
        with self._storing:
            self._store.execute("replace into readings values (?, ?)", [_hashed(key), content])


def _hashed(key: object) -> bytes:
    return hashlib.sha256(repr(key).encode()).digest()[:16]


def _reading(content: bytes) -> Reading:
    arrays = dict(np.load(io.BytesIO(content)))
    states = arrays.pop("states")
    return Reading(states, WholePass(pieces=[], **arrays) if arrays else None)


def read_all(
    engine: Engine, read: Callable[[Sequence[Question]], list[Answer]], asks: Sequence[Question]
) -> Iterator[Answer]:
    """In order, with every lane of the engine busy. `read` is the engine's `read` or `judge`."""
    device = engine.start()
    pool = ThreadPoolExecutor(2 * device.lanes)
    try:
        for first in range(0, len(asks), ASKS_AHEAD):
            ahead = asks[first : first + ASKS_AHEAD]
            batches = [ahead[start : start + device.batch] for start in range(0, len(ahead), device.batch)]
            for readings in pool.map(read, batches):
                yield from readings
    finally:
        pool.shutdown(cancel_futures=True)
