"""What this computer offers the engine, and which of the makers' builds of llama-cpp-python suit it."""

import ctypes
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

Version = tuple[int, int]

# Newest first: the CUDA version, and the lowest and highest compute capability, from llama-cpp-python's README.
CUDA_BUILDS: dict[str, tuple[Version, Version, Version]] = {
    "cu132": ((13, 2), (7, 5), (99, 0)),
    "cu130": ((13, 0), (7, 5), (99, 0)),
    "cu125": ((12, 5), (6, 0), (99, 0)),
    "cu124": ((12, 4), (6, 0), (99, 0)),
    "cu123": ((12, 3), (6, 0), (99, 0)),
    "cu122": ((12, 2), (6, 0), (99, 0)),
    "cu121": ((12, 1), (6, 0), (99, 0)),
    "cu118": ((11, 8), (6, 0), (8, 9)),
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
    runtimes: frozenset[int]
    """Major versions of the CUDA libraries that are installed. The wheels need them, and do not carry them."""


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
            for name, (version, lowest, highest) in CUDA_BUILDS.items()
            if cuda and version <= cuda.driver and version[0] in cuda.runtimes and lowest <= cuda.capability <= highest
        ]
        return suitable[:1] + (["vulkan"] if self.vulkan else [])


def _cpu_flags() -> frozenset[str]:
    try:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
    except OSError:
        return frozenset()
    return frozenset(next((line for line in lines if line.startswith("flags")), "").split()[2:])


def _library(linux: str, windows: str) -> ctypes.CDLL | None:
    try:
        # winmode=0 searches PATH, where the CUDA toolkit puts its libraries.
        return ctypes.CDLL(windows if sys.platform == "win32" else linux, winmode=0)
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
    majors = {needed[0] for needed, _, _ in CUDA_BUILDS.values()}
    return Cuda(
        driver=(version.value // 1000, version.value % 1000 // 10),
        capability=(major.value, minor.value),
        runtimes=frozenset(n for n in majors if _library(f"libcublas.so.{n}", f"cublas64_{n}.dll")),
    )


def _has_vulkan_gpu() -> bool:
    if _library("libvulkan.so.1", "vulkan-1.dll") is None:
        return False
    # On Windows the library comes with a GPU's driver. On Linux it is often there without one.
    vendors = Path("/sys/class/drm").glob("renderD*/device/vendor")
    return sys.platform == "win32" or any(vendor.read_text().strip() in GPU_VENDORS for vendor in vendors)
