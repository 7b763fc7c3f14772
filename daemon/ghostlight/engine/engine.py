"""A pack's models, run in a child process that is replaced when it dies or hangs."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from ghostlight.engine.catalogue import Models
from ghostlight.engine.child import Child
from ghostlight.engine.reading import Ask, Device, JudgeAsk, JudgeReading, Launch, Reading
from ghostlight.errors import EngineError
from ghostlight.results import Priority

MOST_FAILURES_IN_A_ROW = 5
REST_SECONDS = 30
"""After that many failures, no child is started for this long."""
PATIENCE_SECONDS = 20
"""A child that is silent for this long, and as long again for each gigabyte of model, has hung."""


class Engine:
    """Safe to use from several threads. The child starts at first need."""

    def __init__(self, models: Models, batch: int | None = None, use_gpu: bool = True) -> None:
        self._launch = Launch(models, models.surrogate.path, models.judge_path, use_gpu, batch)
        self._child: Child | None = None
        self._replacing = threading.Lock()
        self._failures = 0
        self._last_failure = 0.0
        self._cause: EngineError | None = None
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
        self._run([], "visible")
        assert self.hardware
        return self.hardware

    def stop(self) -> None:
        """Frees the model's memory. Reads in progress fail, and a later one starts a new child."""
        with self._replacing:
            child, self._child = self._child, None
        if child:
            child.end(_Stopped("the engine was stopped"))

    def read(self, asks: Sequence[Ask], priority: Priority = "visible") -> list[Reading]:
        """With the unmodified surrogate."""
        return self._run(asks, priority)

    def judge(self, asks: Sequence[JudgeAsk], priority: Priority = "visible") -> list[JudgeReading]:
        return self._run(asks, priority)

    def _run(self, asks: Sequence[Ask] | Sequence[JudgeAsk], priority: Priority) -> list[Any]:
        try:
            return self._attempt(asks, priority)
        except _Stopped:
            raise
        except EngineError:
            return self._attempt(asks, priority)

    def _attempt(self, asks: Sequence[object], priority: Priority) -> list[Any]:
        child = self._living_child()
        readings = child.read(asks, priority)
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
            path = self._launch.surrogate_path
            patience = PATIENCE_SECONDS * (1 + (path.stat().st_size / 1e9 if path.exists() else 0))
            self._child = Child(self._launch, patience)
            return self._child

    def _note_failure(self, child: Child) -> None:
        self._child, self._cause = None, child.failure
        self._failures += 1
        self._last_failure = time.monotonic()
        if child.has_gpu_build and not child.device:
            self._launch = replace(self._launch, use_gpu=False)
            self.notice = "the engine's GPU build no longer loads, so the CPU is in use: run `ghostlight doctor`"
        elif child.device and child.device.is_gpu:
            self._launch = replace(self._launch, use_gpu=False)
            self.notice = f"{child.device.name} failed or is full, so the CPU is in use: {child.failure}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class _Stopped(EngineError):
    pass
