"""Loads a build of llama-cpp-python in a child process, since a build for another processor dies on loading."""

import json
import os
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ghostlight.desktop.installer.hardware import Hardware
from ghostlight.errors import EngineError

SCRIPT = """
import json, llama_cpp as llama
llama.llama_backend_init()
print(json.dumps([llama.__version__, llama.llama_supports_gpu_offload(), llama.llama_print_system_info().decode()]))
"""
LOAD_SECONDS = 120
ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # The second is Windows'.
# llama.cpp's names for x86 vector instructions, and those of /proc/cpuinfo.
VECTOR_FLAGS = {"AVX2": "avx2", "AVX_VNNI": "avx_vnni", "AVX512": "avx512f", "AVX512_VNNI": "avx512_vnni"}


@dataclass(frozen=True)
class Abilities:
    version: str
    gpu: bool
    features: tuple[str, ...]
    slow: bool
    """It runs on the CPU without AVX2, which this CPU has."""


def probe(python: Path, hardware: Hardware, packages: Path | None = None) -> Abilities:
    """What the build in `packages` can do here, or else the installed one. EngineError says why it cannot run."""
    variables = {**os.environ, "PYTHONPATH": str(packages)} if packages else None
    try:
        child = subprocess.run(
            [python, "-P", "-c", SCRIPT],
            env=variables,
            capture_output=True,
            errors="replace",
            timeout=LOAD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise EngineError("it hangs on loading") from None
    if child.returncode in ILLEGAL_INSTRUCTION:
        raise EngineError("it needs instructions that this processor lacks")
    if child.returncode:
        reason = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise EngineError(f"it does not load ({reason})")
    version, gpu, description = json.loads(child.stdout.splitlines()[-1])
    features = tuple(re.findall(r"(\w+) = 1\b", description))
    lacking = [name for name, flag in VECTOR_FLAGS.items() if name in features and flag not in hardware.cpu_flags]
    if lacking and hardware.cpu_flags:
        raise EngineError(f"it needs instructions that this processor lacks ({', '.join(lacking)})")
    return Abilities(version, gpu, features, slow=not gpu and "avx2" in hardware.cpu_flags and "AVX2" not in features)
