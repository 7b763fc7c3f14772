"""The engine's child process. It takes pickled jobs on standard input, and ends when that closes.

It answers with (job number, value) pairs. The number is None for the device, and for a sign of life after each batch.
"""

import functools
import os
import pickle
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any, BinaryIO, Literal

from ghostlight.engine import cores
from ghostlight.engine.forward import SurrogateReader
from ghostlight.engine.install import verify_judge, verify_surrogate
from ghostlight.engine.judging import JudgeReader, read_heads
from ghostlight.engine.llama import Model, gpu_name, vector_instructions
from ghostlight.engine.reading import Ask, Device, JudgeAsk, Launch
from ghostlight.errors import EngineError, GhostlightError
from ghostlight.results import Priority

# Contexts side by side scale better than threads in one, but each of the surrogate's costs up to 55 MB.
CPU_LANES = 2
GPU_BATCH = 16

Pass = Literal["judge", "layers", "whole"]
"""Each has contexts of its own, because switching one between them rebuilds its buffers."""


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._answering = threading.Lock()
        self._loading = threading.Lock()
        self._right_of_way = cores.RightOfWay()
        self._cores = cores.usable_cores()
        self._idle_readers: dict[Pass, list[Any]] = defaultdict(list)

    def answer(self, number: int | None, value: object) -> None:
        with self._answering:
            pickle.dump((number, value), self._answers, pickle.HIGHEST_PROTOCOL)
            self._answers.flush()

    def serve(self, jobs: BinaryIO, launch: Launch) -> None:
        self._launch = launch
        gpu = gpu_name() if launch.use_gpu else None
        cpu = f"CPU ({', '.join(vector_instructions()) or 'no vector instructions'})"
        lanes = 1 if gpu else min(CPU_LANES, self._cores)
        self._device = Device(gpu or cpu, bool(gpu), lanes, launch.batch or (GPU_BATCH if gpu else 1))
        # Said before loading, so that a crash while loading is put down to the right device.
        self.answer(None, self._device)
        scanning = self._judge if launch.models.judge else self._surrogate
        self.answer(None, replace(self._device, layer_count=scanning.layer_count))
        pools = {
            "interactive": ThreadPoolExecutor(1),
            "visible": ThreadPoolExecutor(lanes),
            "background": ThreadPoolExecutor(lanes, initializer=cores.lower_thread_priority),
        }
        while True:
            number, asks, priority = pickle.load(jobs)
            pools[priority].submit(self._run, number, asks, priority)

    @functools.cached_property
    def _judge(self) -> Model:
        verify_judge(self._launch.models, self._launch.judge_path)
        return Model(self._launch.judge_path, self._launch.use_gpu)

    @functools.cached_property
    def _surrogate(self) -> Model:
        """Beside a judge, it is loaded only for a full check."""
        verify_surrogate(self._launch.models.surrogate, self._launch.surrogate_path)
        return Model(self._launch.surrogate_path, self._launch.use_gpu)

    def _run(self, number: int, asks: list[Ask] | list[JudgeAsk], priority: Priority) -> None:
        interactive = priority == "interactive"
        threads = self._cores if interactive else max(1, self._cores // self._device.lanes)
        pause: Callable[[], None] = (lambda: None) if interactive else self._right_of_way.give_way
        readings = []
        try:
            with self._right_of_way.claimed() if interactive else nullcontext():
                for start in range(0, len(asks), self._device.batch):
                    batch = asks[start : start + self._device.batch]
                    if start:
                        self.answer(None, None)
                    pause()
                    with self._reader(_pass_of(batch[0])) as reader:
                        readings += reader.read(batch, threads, pause)
            self.answer(number, readings)
        except Exception as error:
            self.answer(number, _without_text(error))

    @contextmanager
    def _reader(self, kind: Pass) -> Iterator[Any]:
        idle = self._idle_readers[kind]
        try:
            reader = idle.pop()
        except IndexError:
            reader = self._new_reader(kind)
        yield reader
        idle.append(reader)

    def _new_reader(self, kind: Pass) -> JudgeReader | SurrogateReader:
        models = self._launch.models
        if kind == "judge" and models.judge:
            return JudgeReader(self._judge, models.judge.exits, read_heads(models), self._device.batch)
        with self._loading:
            return SurrogateReader(self._surrogate, self._device.batch)


def _pass_of(ask: Ask | JudgeAsk) -> Pass:
    return "judge" if isinstance(ask, JudgeAsk) else "whole" if ask.whole else "layers"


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
