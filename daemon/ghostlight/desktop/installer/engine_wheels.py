"""The two ways to get a wheel of llama-cpp-python: from its makers, or by compiling it."""

import os
import shutil
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path

from ghostlight.desktop.installer.packages import PipError, build_wheel

PACKAGE = "llama-cpp-python"
MAKERS_INDEX = "https://abetlen.github.io/llama-cpp-python/whl"
INDEX_VARIABLE = "GHOSTLIGHT_ENGINE_INDEX"

# For each system: programs of which any one will do, and how to get one.
COMPILERS = {
    "linux": (("c++", "g++", "clang++"), "install your system's g++ package (`sudo apt install g++`)"),
    "darwin": ((), "run `xcode-select --install` if you have not"),
    "win32": (("cl", "g++"), "install the C++ workload of Microsoft's Visual Studio Build Tools"),
}


def pinned_version(ghostlight: Distribution) -> str:
    return next(line for line in ghostlight.requires or [] if line.startswith(f"{PACKAGE}==")).partition("==")[2]


def gpu_toolkit(build: str) -> tuple[str, str] | None:
    """The program that compiling this GPU build needs, and its CMake switch."""
    if build.startswith("cu"):
        return "nvcc", "-DGGML_CUDA=ON"
    return {"vulkan": ("glslc", "-DGGML_VULKAN=ON"), "metal": ("xcrun", "-DGGML_METAL=ON")}.get(build)


@dataclass(frozen=True)
class EngineWheels:
    python: Path
    version: str
    index: str
    """An address or a folder, with one part for each build: `INDEX/cpu`, `INDEX/metal` and so on."""

    @classmethod
    def from_usual_index(cls, python: Path, version: str) -> "EngineWheels":
        return cls(python, version, os.environ.get(INDEX_VARIABLE) or MAKERS_INDEX)

    def prebuilt(self, build: str, folder: Path) -> Path:
        if "://" in self.index:
            # An index that cannot be reached must not hold up the next way.
            source = ["--index-url", f"{self.index.rstrip('/')}/{build}", "--retries", "0", "--timeout", "15"]
        else:
            source = ["--no-index", "--find-links", Path(self.index, build).absolute().as_uri()]
        try:
            return self._wheel(folder, "--only-binary", ":all:", *source)
        except PipError as error:
            raise PipError(f"{self.index} has none for this system, or cannot be reached") from error

    def compiled(self, build: str, system: str, folder: Path, *, reuse: bool) -> Path:
        """With `reuse`, pip may answer from its cache of built wheels, which takes no notice of CMake's switches."""
        toolkit = gpu_toolkit(build)
        # GGML_NATIVE is off by default where SOURCE_DATE_EPOCH is set, and then no vector instruction is used.
        switches = ["-DGGML_NATIVE=ON", "-DLLAVA_BUILD=OFF", *(toolkit[1:] if toolkit else [])]
        variables = {"CMAKE_ARGS": " ".join([*switches, os.environ.get("CMAKE_ARGS", "")])}
        try:
            return self._wheel(folder, *([] if reuse else ["--no-cache-dir"]), variables=variables)
        except PipError as error:
            programs, remedy = COMPILERS.get(system, COMPILERS["linux"])
            if any(map(shutil.which, programs)):
                raise
            raise PipError(f"{error}\n  Compiling needs a C++ compiler: {remedy}.") from error

    def _wheel(self, folder: Path, *options: str, variables: dict[str, str] | None = None) -> Path:
        requirement = f"{PACKAGE}=={self.version}"
        return build_wheel(self.python, f"build {PACKAGE}", folder, *options, requirement, variables=variables)
