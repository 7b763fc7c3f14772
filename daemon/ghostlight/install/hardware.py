"""What this computer offers the engine, and which of the makers' builds of llama-cpp-python suit it."""

import ctypes
import platform
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ghostlight.errors import GhostlightError

Version = tuple[int, int]


class CudaBuild(NamedTuple):
    version: Version
    lowest_capability: Version
    highest_capability: Version = (99, 0)
    on_windows: bool = True


# Newest first, from llama-cpp-python's README and release workflow.
CUDA_BUILDS = {
    "cu132": CudaBuild((13, 2), (7, 5)),
    "cu130": CudaBuild((13, 0), (7, 5)),
    "cu125": CudaBuild((12, 5), (6, 0)),
    "cu124": CudaBuild((12, 4), (6, 0)),
    "cu123": CudaBuild((12, 3), (6, 0), on_windows=False),
    "cu122": CudaBuild((12, 2), (6, 0), on_windows=False),
    "cu121": CudaBuild((12, 1), (6, 0), on_windows=False),
    "cu118": CudaBuild((11, 8), (6, 0), (8, 9)),
}
GPU_BUILDS = ("metal", "vulkan", *CUDA_BUILDS)
ENGINE_CHOICES = ("auto", "cpu", "source", *GPU_BUILDS)

GPU_VENDORS = {"0x10de", "0x1002", "0x8086"}  # NVIDIA, AMD and Intel, on the PCI bus
COMPUTE_CAPABILITY_ATTRIBUTES = (75, 76)  # major and minor, in cuda.h


@dataclass(frozen=True)
class Cuda:
    driver: Version
    """The newest CUDA version that the driver runs."""
    capability: Version


@dataclass(frozen=True)
class Hardware:
    system: str
    machine: str
    cpu_flags: frozenset[str] = frozenset()
    """As /proc/cpuinfo names them. Empty where they are not known."""
    cuda: Cuda | None = None
    vulkan: bool = False

    @classmethod
    def detect(cls) -> "Hardware":
        return cls(sys.platform, platform.machine().lower(), _cpu_flags(), _cuda(), _has_vulkan_gpu())

    def gpu_builds(self) -> list[str]:
        """Best first."""
        if self.system == "darwin":
            return ["metal"] if self.machine == "arm64" else []
        cuda = self.cuda
        suitable = [
            name
            for name, build in CUDA_BUILDS.items()
            if cuda
            and build.version <= cuda.driver
            and build.lowest_capability <= cuda.capability <= build.highest_capability
            and (build.on_windows or self.system != "win32")
        ]
        return suitable + (["vulkan"] if self.vulkan else [])


def family(build: str) -> str:
    """Builds of one family differ only in CUDA's minor version."""
    return build[:-1] if build in CUDA_BUILDS else build


def require_cpp_runtime() -> None:
    """The engine and other libraries need it, and a clean Windows lacks it."""
    if sys.platform == "win32" and _library("", "msvcp140.dll") is None:
        raise GhostlightError(
            "Microsoft's Visual C++ Redistributable is missing: "
            "install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and try again"
        )


def _cpu_flags() -> frozenset[str]:
    try:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
    except OSError:
        return frozenset()
    return frozenset(next((line for line in lines if line.startswith("flags")), "").split()[2:])


def _library(linux: str, windows: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(windows if sys.platform == "win32" else linux)
    except OSError:
        return None


def _cuda() -> Cuda | None:
    driver = _library("libcuda.so.1", "nvcuda.dll")
    version, device, major, minor = (ctypes.c_int() for _ in range(4))
    # Each call returns 0 on success.
    if driver is None or driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), 0):
        return None
    driver.cuDriverGetVersion(ctypes.byref(version))
    for value, attribute in zip((major, minor), COMPUTE_CAPABILITY_ATTRIBUTES, strict=True):
        driver.cuDeviceGetAttribute(ctypes.byref(value), attribute, device)
    return Cuda((version.value // 1000, version.value % 1000 // 10), (major.value, minor.value))


def _has_vulkan_gpu() -> bool:
    if _library("libvulkan.so.1", "vulkan-1.dll") is None:
        return False
    # On Windows the library comes with a GPU's driver. On Linux it is often there without one.
    vendors = Path("/sys/class/drm").glob("renderD*/device/vendor")
    return sys.platform == "win32" or any(vendor.read_text().strip() in GPU_VENDORS for vendor in vendors)
