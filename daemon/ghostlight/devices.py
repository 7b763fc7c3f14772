"""What set-up measured of this computer's devices, and which of them the engine therefore uses.

The CPU's build of the engine is always installed. A GPU's build lies in a folder of its own, which only the engine's
child process is shown, so a GPU build that stops loading takes nothing else with it.
"""

import os
import sys
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ghostlight import paths
from ghostlight.storage import write_atomically

DeviceSetting = Literal["auto", "cpu", "gpu"]


class Timing(Struct, frozen=True):
    build: str
    device: str
    passages_per_second: float

    def __str__(self) -> str:
        return f"{self.device}, {self.build} build: {self.passages_per_second:,.1f} passages a second"


class Survey(Struct, frozen=True, tag_field="format", tag=1):
    choice: str = "auto"
    """The build that the user named."""
    offered: list[str] = []
    """The GPU builds that suited the hardware."""
    version: str = ""
    timings: list[Timing] = []
    """Of the CPU, and of each GPU build whose scores agreed with the CPU's."""
    gpu_build: str | None = None
    """The fastest GPU build. It is kept even if the CPU was faster, for the setting to choose."""
    prefers_gpu: bool = True


def survey_file() -> Path:
    return paths.home() / "engine.json"


def read_survey() -> Survey:
    """An empty one before the first set-up, or if the file is damaged. The next set-up then measures again."""
    try:
        return msgspec.json.decode(survey_file().read_bytes(), type=Survey)
    except (OSError, ValueError):
        return Survey()


def write_survey(survey: Survey) -> None:
    write_atomically(survey_file(), msgspec.json.encode(survey))


def use_gpu(setting: DeviceSetting) -> bool:
    return read_survey().prefers_gpu if setting == "auto" else setting == "gpu"


def gpu_builds_folder() -> Path:
    return paths.home() / "gpu-engine"


def gpu_variables() -> dict[str, str]:
    """What a process needs in its environment to load the GPU build that set-up kept. Empty if there is none."""
    build = read_survey().gpu_build
    return build_variables(gpu_builds_folder() / build) if build else {}


def build_variables(folder: Path) -> dict[str, str]:
    """The same for any unpacked build, with the CUDA libraries that were unpacked into it."""
    if not folder.is_dir():
        return {}
    library_path, pattern = ("PATH", "*.dll") if sys.platform == "win32" else ("LD_LIBRARY_PATH", "*.so.*")
    cuda = sorted({str(library.parent) for library in folder.glob(f"nvidia/**/{pattern}")})
    return {
        name: os.pathsep.join(filter(None, [*first, os.environ.get(name)]))
        for name, first in {"PYTHONPATH": [str(folder)], library_path: cuda}.items()
        if first
    }
