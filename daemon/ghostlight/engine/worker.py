"""The engine's child process. It takes pickled jobs on standard input, and ends when that closes.

It answers with (job number, value) pairs. The number is None for the device, and for a sign of life after each chunk.
"""

import os
import pickle
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import BinaryIO

from ghostlight.engine import cores
from ghostlight.engine.forward import Reader
from ghostlight.engine.install import verify
from ghostlight.engine.llama import Model, gpu_name, vector_instructions
from ghostlight.engine.reading import Ask, Device, Launch, Urgency
from ghostlight.errors import EngineError, GhostlightError

# Contexts side by side scale better than threads in one, but each costs up to 55 MB.
CPU_LANES = 2
GPU_BATCH = 16


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._answering = threading.Lock()
        self._right_of_way = cores.RightOfWay()
        self._cores = cores.usable_cores()
        self._idle_readers: list[Reader] = []

    def answer(self, number: int | None, value: object) -> None:
        with self._answering:
            pickle.dump((number, value), self._answers, pickle.HIGHEST_PROTOCOL)
            self._answers.flush()

    def serve(self, jobs: BinaryIO, launch: Launch) -> None:
        verify(launch.surrogate, launch.path)
        gpu = gpu_name() if launch.use_gpu else None
        cpu = f"CPU ({', '.join(vector_instructions()) or 'no vector instructions'})"
        lanes = 1 if gpu else min(CPU_LANES, self._cores)
        self._device = Device(gpu or cpu, bool(gpu), lanes, launch.batch or (GPU_BATCH if gpu else 1))
        # Said before loading, so that a crash while loading is put down to the right device.
        self.answer(None, self._device)
        self._model = Model(launch.path, launch.use_gpu)
        self.answer(None, replace(self._device, layer_count=self._model.layer_count))
        pools = {
            "urgent": ThreadPoolExecutor(1),
            "normal": ThreadPoolExecutor(lanes),
            "background": ThreadPoolExecutor(lanes, initializer=cores.lower_thread_priority),
        }
        while True:
            number, asks, urgency = pickle.load(jobs)
            pools[urgency].submit(self._run, number, asks, urgency)

    def _run(self, number: int, asks: list[Ask], urgency: Urgency) -> None:
        urgent = urgency == "urgent"

        @contextmanager
        def turn() -> Iterator[None]:
            with nullcontext() if urgent else self._right_of_way.shared():
                yield
            self.answer(None, None)

        try:
            with self._reader() as reader, self._right_of_way.exclusive() if urgent else nullcontext():
                threads = self._cores if urgent else max(1, self._cores // self._device.lanes)
                size = self._device.batch
                batches = (asks[start : start + size] for start in range(0, len(asks), size))
                self.answer(number, [reading for batch in batches for reading in reader.read(batch, threads, turn)])
        except Exception as error:
            self.answer(number, _without_text(error))

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        try:
            reader = self._idle_readers.pop()
        except IndexError:
            reader = Reader(self._model, self._device.batch)
        yield reader
        self._idle_readers.append(reader)


def _without_text(error: Exception) -> EngineError:
    """Only our own messages are known never to quote what was being read."""
    return EngineError(str(error) if isinstance(error, GhostlightError) else f"the engine hit a {type(error).__name__}")


def main() -> None:
    # Whatever native code prints must not land among the answers.
    worker = Worker(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    try:
        worker.serve(sys.stdin.buffer, pickle.load(sys.stdin.buffer))
    except GhostlightError as error:
        worker.answer(None, _without_text(error))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
