"""The two ways to get a wheel of llama-cpp-python: from its makers, or by compiling it."""

import os
import shutil
import sys
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path

from ghostlight.install.hardware import CUDA_BUILDS
from ghostlight.install.packages import PipError, build_wheel, pip

PACKAGE = "llama-cpp-python"
MAKERS_INDEX = "https://abetlen.github.io/llama-cpp-python/whl"
INDEX_VARIABLE = "GHOSTLIGHT_ENGINE_INDEX"

# For each system: programs of which any one will do, and how to get one.
COMPILERS = {
    "linux": (("c++", "g++", "clang++"), "install your system's g++ package (`sudo apt install g++`)"),
    "darwin": ((), "run `xcode-select --install` if you have not"),
    "win32": (("cl", "g++"), "install the C++ workload of Microsoft's Visual Studio Build Tools"),
}
# For each back end: the program that compiling it needs, and its CMake switch.
TOOLKITS = {
    "cu": ("nvcc", "-DGGML_CUDA=ON"),
    "vulkan": ("glslc", "-DGGML_VULKAN=ON"),
    "metal": ("xcrun", "-DGGML_METAL=ON"),
}


def can_compile(build: str) -> bool:
    return any(shutil.which(program) for name, (program, _) in TOOLKITS.items() if build.startswith(name))


def cuda_libraries(build: str) -> str:
    """The makers' wheels need cuBLAS and the CUDA runtime, and carry neither. NVIDIA publishes both as wheels."""
    return "cuda-toolkit[cublas,cudart]=={}.{}.*".format(*CUDA_BUILDS[build].version)


@dataclass(frozen=True)
class EngineWheels:
    python: Path
    version: str
    index: str
    """An address or a folder, with one part for each build: `INDEX/cpu`, `INDEX/metal` and so on."""

    @classmethod
    def for_this_python(cls) -> "EngineWheels":
        pin = next(line for line in requires("ghostlight") or [] if line.startswith(f"{PACKAGE}=="))
        return cls(Path(sys.executable), pin.partition("==")[2], os.environ.get(INDEX_VARIABLE) or MAKERS_INDEX)

    def prebuilt(self, build: str, folder: Path) -> Path:
        """A CUDA build comes with NVIDIA's wheels beside it."""
        if "://" in self.index:
            # An index that cannot be reached must not hold up the next way.
            links, source = [], ["--index-url", f"{self.index.rstrip('/')}/{build}", "--retries=0", "--timeout=15"]
        else:
            links, source = ["--find-links", Path(self.index, build).absolute().as_uri()], ["--no-index"]
        try:
            wheel = self._wheel(folder, "--only-binary=:all:", *source, *links)
        except PipError as error:
            raise PipError(f"{self.index} has none for this system, or cannot be reached") from error
        if build in CUDA_BUILDS:
            options = ["--only-binary=:all:", *links, cuda_libraries(build)]
            pip(self.python, "fetch NVIDIA's libraries", "wheel", "--wheel-dir", folder, *options)
        return wheel

    def compiled(self, build: str, system: str, folder: Path, *, reuse: bool) -> Path:
        """With `reuse`, pip may answer from its cache of built wheels, which takes no notice of CMake's switches."""
        for_gpu = [switch for name, (_, switch) in TOOLKITS.items() if build.startswith(name)]
        # GGML_NATIVE is off by default where SOURCE_DATE_EPOCH is set, and then no vector instruction is used.
        switches = ["-DGGML_NATIVE=ON", "-DLLAVA_BUILD=OFF", *for_gpu]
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
