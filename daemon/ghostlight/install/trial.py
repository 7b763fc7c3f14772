"""Tries a build of the engine in a child process, since one for another processor or driver dies without a word."""

import math
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib.resources import files
from itertools import count, cycle
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from ghostlight import devices
from ghostlight.errors import EngineError, GhostlightError

PROBE_SCRIPT = """
import json, llama_cpp as llama
llama.llama_backend_init()
info = llama.llama_print_system_info().decode()
print(json.dumps({"version": llama.__version__, "gpu": llama.llama_supports_gpu_offload(), "description": info}))
"""
# A GPU's first batch may have to compile its kernels.
PATIENCE_SECONDS = 600
TIMED_SECONDS = 1
MOST_SCORE_DIFFERENCE = 1.0
"""In log odds. Devices round differently, but a broken one is out by far more."""
ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # The second is Windows'.

T = TypeVar("T")


class Abilities(Struct, frozen=True):
    version: str
    gpu: bool
    description: str

    @property
    def features(self) -> list[str]:
        return re.findall(r"(\w+) = 1\b", self.description)

    def is_slow(self, cpu_flags: frozenset[str]) -> bool:
        return "avx2" in cpu_flags and "AVX2" not in self.features


class Measurement(Struct, frozen=True):
    device: str
    passages_per_second: float
    scores: list[float]

    def agrees_with(self, other: "Measurement") -> bool:
        return all(abs(a - b) <= MOST_SCORE_DIFFERENCE for a, b in zip(self.scores, other.scores, strict=True))


def probe(python: Path, unpacked: Path | None = None) -> Abilities:
    """Load the unpacked build, or else the installed one. EngineError says why it cannot run."""
    return _run([python, "-P", "-c", PROBE_SCRIPT], unpacked, Abilities)


def measure(python: Path, unpacked: Path | None, pack_name: str, *, gpu: bool) -> Measurement:
    """Check real text with it, and time that. EngineError says why it cannot run."""
    return _run([python, "-P", "-m", __name__, pack_name, "gpu" if gpu else "cpu"], unpacked, Measurement)


def _run(command: Sequence[str | Path], unpacked: Path | None, answer: type[T]) -> T:
    variables = os.environ | (devices.build_variables(unpacked) if unpacked else {})
    try:
        child = subprocess.run(command, env=variables, capture_output=True, errors="replace", timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise EngineError("it hangs") from None
    if child.returncode in ILLEGAL_INSTRUCTION:
        raise EngineError("it needs instructions that this processor lacks")
    if child.returncode:
        reason = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise EngineError(f"it does not run ({reason})")
    try:
        return msgspec.json.decode(child.stdout.strip().rpartition("\n")[2], type=answer)
    except ValueError:
        raise EngineError("its scores are not numbers") from None


def _measure_here(pack_name: str, gpu: bool) -> Measurement:
    from ghostlight.engine.engine import Engine
    from ghostlight.packs import find_pack
    from ghostlight.pipeline import Checker
    from ghostlight.readers.document import Block, Document
    from ghostlight.results import Options

    lines = files("ghostlight.cli").joinpath("example.md").read_text("utf-8").splitlines()
    paragraphs = [line for line in lines if line and not line.startswith("#")]
    # Each is numbered, so that no cache has seen it.
    texts = (f"Note {number}. {paragraph}" for number, paragraph in zip(count(), cycle(paragraphs)))
    pack = find_pack(pack_name)
    with Checker(pack, Engine(pack, use_gpu=gpu)) as checker:

        def check(passages: int, scan: bool) -> list[float]:
            documents = [Document([Block("0", next(texts))]) for _ in range(passages)]
            results = checker.run(documents, Options(scan=scan))
            return [one.score for result in results for one in result.passages if one.score is not None]

        device = checker.engine.start()
        scores = check(1, scan=False) + check(len(paragraphs), scan=True)
        # Every round has the same mix of text, and enough of it to fill the device.
        passages = len(paragraphs) * math.ceil(2 * device.lanes * device.batch / len(paragraphs))
        seconds: list[float] = []
        while len(seconds) < 2 or sum(seconds) < TIMED_SECONDS:
            start = time.perf_counter()
            check(passages, scan=True)
            seconds.append(time.perf_counter() - start)
        if checker.engine.notice or device.is_gpu != gpu:
            raise EngineError(checker.engine.notice or "it finds no GPU")
        return Measurement(device.name, passages / min(seconds), scores)


if __name__ == "__main__":
    try:
        print(msgspec.json.encode(_measure_here(sys.argv[1], sys.argv[2] == "gpu")).decode())
    except GhostlightError as error:
        sys.exit(str(error))
