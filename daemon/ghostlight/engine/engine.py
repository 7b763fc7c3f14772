"""The surrogate, run in a child process that is replaced when it dies or hangs."""

import threading
import time
from collections.abc import Sequence
from typing import Self

from ghostlight.engine.catalogue import Surrogate
from ghostlight.engine.child import Child
from ghostlight.engine.reading import Ask, Device, Launch, Reading, Urgency
from ghostlight.errors import EngineError

MOST_FAILURES_IN_A_ROW = 5
REST_SECONDS = 30
"""After that many failures, no child is started for this long."""
PATIENCE_SECONDS = 20
"""A child that is silent for this long, and as long again for each gigabyte of model, has hung."""


class Engine:
    """Safe to use from several threads. The child starts at first need."""

    def __init__(self, surrogate: Surrogate, batch: int | None = None, use_gpu: bool = True) -> None:
        self._surrogate = surrogate
        self._path = surrogate.path
        self._batch = batch
        self._child: Child | None = None
        self._replacing = threading.Lock()
        self._failures = 0
        self._last_failure = 0.0
        self._cause: EngineError | None = None
        self._use_gpu = use_gpu
        self.hardware: Device | None = None
        self.notice: str | None = None

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child and not child.failure else None

    @property
    def device(self) -> str | None:
        return self.hardware.name if self.hardware else None

    def start(self) -> Device:
        self.read([])
        assert self.hardware
        return self.hardware

    def stop(self) -> None:
        """Frees the model's memory. Reads in progress fail, and a later one starts a new child."""
        with self._replacing:
            child, self._child = self._child, None
        if child:
            child.end(_Stopped("the engine was stopped"))

    def read(self, asks: Sequence[Ask], urgency: Urgency = "normal") -> list[Reading]:
        try:
            return self._attempt(asks, urgency)
        except _Stopped:
            raise
        except EngineError:
            return self._attempt(asks, urgency)

    def _attempt(self, asks: Sequence[Ask], urgency: Urgency) -> list[Reading]:
        child = self._living_child()
        readings = child.read(list(asks), urgency)
        self._failures, self.hardware = 0, child.device
        return readings

    def _living_child(self) -> Child:
        with self._replacing:
            child = self._child
            if child and not child.failure:
                return child
            if child:
                self._note_failure(child)
            if self._failures >= MOST_FAILURES_IN_A_ROW and time.monotonic() - self._last_failure < REST_SECONDS:
                raise EngineError(f"the engine keeps failing: {self._cause}")
            patience = PATIENCE_SECONDS * (1 + (self._path.stat().st_size / 1e9 if self._path.exists() else 0))
            self._child = Child(Launch(self._surrogate, self._path, self._use_gpu, self._batch), patience)
            return self._child

    def _note_failure(self, child: Child) -> None:
        self._child, self._cause = None, child.failure
        self._failures += 1
        self._last_failure = time.monotonic()
        if child.device and child.device.is_gpu:
            self._use_gpu = False
            self.notice = f"{child.device.name} failed or is full, so the CPU is in use: {child.failure}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class _Stopped(EngineError):
    pass
