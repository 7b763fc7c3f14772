"""One life of the engine's child process, as its parent sees it."""

import contextlib
import itertools
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import IO, Any, cast

from ghostlight import devices
from ghostlight.engine.reading import Device, Launch
from ghostlight.errors import EngineError
from ghostlight.results import Priority

# numpy's BLAS threads would fight llama.cpp's for the cores. And llama.cpp's would spin for milliseconds at each of
# thousands of barriers, which on a busy computer makes a check many times slower.
THREADING = {"OPENBLAS_NUM_THREADS": "1", "GOMP_SPINCOUNT": "5000"}
GPU_FIRST_PASS_SECONDS = 180
"""A GPU's driver may compile its kernels during the first pass."""

logger = logging.getLogger(__name__)


class Child:
    def __init__(self, launch: Launch, patience: float) -> None:
        self.device: Device | None = None
        self.failure: EngineError | None = None
        gpu_build = devices.gpu_variables() if launch.use_gpu else {}
        self.has_gpu_build = bool(gpu_build)
        self._patience = patience
        self._has_computed = False
        self._last_heard = time.monotonic()
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[list[Any]]] = {}
        self._sending = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ghostlight.engine.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | THREADING | gpu_build,
            process_group=0 if os.name == "posix" else None,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.pid = self._process.pid
        self._send(launch)
        self._listener = threading.Thread(target=self._listen, name="engine answers", daemon=True)
        self._listener.start()

    def read(self, asks: Sequence[object], priority: Priority) -> list[Any]:
        number = next(self._numbers)
        answer: Future[list[Any]] = Future()
        if not self._waiting:
            self._last_heard = time.monotonic()
        self._waiting[number] = answer
        # From a thread, because writing to a hung child blocks.
        threading.Thread(target=self._send, args=[(number, list(asks), priority)], daemon=True).start()
        while not wait([answer], timeout=0.1).done:
            warming_up = self.device and self.device.is_gpu and not self._has_computed
            patience = self._patience + (GPU_FIRST_PASS_SECONDS if warming_up else 0)
            if time.monotonic() - self._last_heard > patience:
                self.end(EngineError(f"the engine did not answer for {patience:.0f} seconds"))
            if self.failure:
                raise self.failure
        return answer.result()

    def end(self, failure: EngineError) -> None:
        self.failure = self.failure or failure
        self._process.kill()
        self._process.wait()

    def _send(self, message: object) -> None:
        jobs = cast(IO[bytes], self._process.stdin)
        # A dead child is noticed by the listener.
        with self._sending, contextlib.suppress(OSError, ValueError):
            pickle.dump(message, jobs)
            jobs.flush()

    def _listen(self) -> None:
        with contextlib.suppress(OSError), self._process:
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._take(*pickle.load(cast(IO[bytes], self._process.stdout)))
            cause = _cause_of_exit(self._process.wait())
            if not (self.failure or self._waiting):
                logger.warning("while idle, %s", cause)
            self.end(cause)

    def _take(self, number: int | None, value: Any) -> None:  # noqa: ANN401
        self._last_heard = time.monotonic()
        if isinstance(value, EngineError):
            self.end(value)
        elif isinstance(value, Device):
            self.device = value
        elif number is not None:
            self._has_computed |= bool(value)
            self._waiting.pop(number).set_result(value)


def _cause_of_exit(status: int) -> EngineError:
    if status in (-signal.SIGILL, 0xC000001D):
        return EngineError(
            "this build of llama.cpp uses instructions that this CPU lacks: run `ghostlight setup --engine source`"
        )
    if status == 1:
        return EngineError("the engine could not import llama-cpp-python: run the installer again")
    return EngineError(f"the engine process ended unexpectedly (status {status})")
