"""An engine that keeps its readings on disk, so that an interrupted fit or evaluation resumes."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ghostlight.engine.catalogue import Surrogate
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, Reading, Urgency, WholePass
from ghostlight.storage import replacing

ASKS_AHEAD = 256


class StoredEngine(Engine):
    """Files are named by a hash of the text. States can give a text away, so the product's checks never use this."""

    def __init__(self, surrogate: Surrogate, folder: Path) -> None:
        super().__init__(surrogate)
        self._folder = folder
        self._model = f"{surrogate.name}-{surrogate.quantisation or surrogate.sha256[:12]}"

    def read(self, asks: Sequence[Ask], urgency: Urgency = "normal") -> list[Reading]:
        missing = [ask for ask in asks if not self.has(ask)]
        if missing or not asks:
            for ask, reading in zip(missing, super().read(missing, urgency), strict=True):
                self._save(ask, reading)
        return [self._load(ask) for ask in asks]

    def has(self, ask: Ask) -> bool:
        return self._file(ask, ".npy").exists() and (not ask.whole or self._file(ask, ".npz").exists())

    def _save(self, ask: Ask, reading: Reading) -> None:
        with replacing(self._file(ask, ".npy")) as draft, draft.open("wb") as file:
            np.save(file, reading.states)
        if reading.whole:
            arrays = {name: value for name, value in vars(reading.whole).items() if name != "pieces"}
            with replacing(self._file(ask, ".npz")) as draft, draft.open("wb") as file:
                np.savez(file, **arrays)

    def _load(self, ask: Ask) -> Reading:
        states = np.load(self._file(ask, ".npy"))
        if not ask.whole:
            return Reading(states)
        with np.load(self._file(ask, ".npz")) as stored:
            return Reading(states, WholePass(pieces=[], **stored))

    def _file(self, ask: Ask, suffix: str) -> Path:
        name = hashlib.sha256(ask.text.encode()).hexdigest()[:32]
        return self._folder / "-".join([self._model, *map(str, ask.layers)]) / name[:2] / f"{name}{suffix}"


def read_all(engine: Engine, asks: Sequence[Ask]) -> Iterator[Reading]:
    """In order, with every lane of the engine busy."""
    device = engine.start()
    pool = ThreadPoolExecutor(2 * device.lanes)
    try:
        for first in range(0, len(asks), ASKS_AHEAD):
            ahead = asks[first : first + ASKS_AHEAD]
            batches = [ahead[start : start + device.batch] for start in range(0, len(ahead), device.batch)]
            for readings in pool.map(engine.read, batches):
                yield from readings
    finally:
        pool.shutdown(cancel_futures=True)


def whole_passes(readings: Iterable[Reading]) -> list[WholePass]:
    return [reading.whole for reading in readings if reading.whole]
