import re
from importlib.metadata import distribution

import pytest

from ghostlight.desktop.installer.engine_wheels import MAKERS_INDEX, PACKAGE
from ghostlight.desktop.installer.hardware import CUDA_BUILDS, Cuda, Hardware


def nvidia(driver, capability, *runtimes, system="linux"):
    return Hardware(system, "x86_64", cuda=Cuda(driver, capability, frozenset(runtimes)), vulkan=True)


@pytest.mark.parametrize(
    ("hardware", "builds"),
    [
        (Hardware("linux", "x86_64"), []),
        (Hardware("darwin", "arm64"), ["metal"]),
        (Hardware("darwin", "x86_64", vulkan=True), []),
        (Hardware("win32", "amd64", vulkan=True), ["vulkan"]),
        (nvidia((13, 2), (9, 0), 12, 13), ["cu132", "vulkan"]),
        (nvidia((13, 1), (9, 0), 13), ["cu130", "vulkan"]),
        (nvidia((13, 0), (8, 6), 12, system="win32"), ["cu125", "vulkan"]),
        (nvidia((13, 0), (6, 1), 12, 13), ["cu125", "vulkan"]),
        (nvidia((12, 2), (8, 6), 12), ["cu122", "vulkan"]),
        (nvidia((12, 0), (8, 9), 11, 12), ["cu118", "vulkan"]),
        (nvidia((12, 4), (9, 0), 11), ["vulkan"]),
        (nvidia((12, 4), (5, 2), 12), ["vulkan"]),
        (nvidia((13, 0), (8, 9)), ["vulkan"]),
    ],
)
def test_the_build_suits_the_driver_the_card_and_the_installed_libraries(hardware, builds):
    assert hardware.gpu_builds() == builds


def test_the_builds_are_those_that_the_pinned_release_documents():
    readme = distribution(PACKAGE).read_text("METADATA")
    documented = re.findall(r"^- `(cu\d+)`: CUDA (\d+)\.(\d+)", readme, re.MULTILINE)
    assert {name: (int(major), int(minor)) for name, major, minor in documented} == {
        name: version for name, (version, _, _) in CUDA_BUILDS.items()
    }
    for build in ("cpu", "metal", "vulkan"):
        assert f"{MAKERS_INDEX}/{build}" in readme
