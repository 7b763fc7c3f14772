import re
import sys
from importlib.metadata import distribution

import pytest

from ghostlight.errors import GhostlightError
from ghostlight.install.builds import MAKERS_INDEX, PACKAGE
from ghostlight.install.hardware import CUDA_BUILDS, Cuda, Hardware, require_cpp_runtime


def nvidia(driver, capability, system="linux"):
    return Hardware(system, "x86_64", cuda=Cuda(driver, capability))


@pytest.mark.parametrize(
    ("hardware", "builds"),
    [
        (Hardware("linux", "x86_64"), []),
        (Hardware("darwin", "arm64"), ["metal"]),
        (Hardware("darwin", "x86_64", vulkan=True), []),
        (Hardware("win32", "amd64", vulkan=True), ["vulkan"]),
        (nvidia((13, 2), (9, 0), "win32"), ["cu132", "cu130", "cu125", "cu124"]),
        (nvidia((13, 0), (6, 1), "win32"), ["cu125", "cu124", "cu118"]),
        (nvidia((12, 2), (8, 6)), ["cu122", "cu121", "cu118"]),
        (nvidia((12, 2), (8, 6), "win32"), ["cu118"]),
        (nvidia((12, 0), (9, 0)), []),
        (nvidia((12, 4), (5, 2)), []),
    ],
)
def test_the_builds_suit_the_system_the_driver_and_the_card(hardware, builds):
    assert hardware.gpu_builds() == builds


def test_the_builds_are_those_that_the_pinned_release_documents():
    readme = distribution(PACKAGE).read_text("METADATA")
    documented = re.findall(r"^- `(cu\d+)`: CUDA (\d+)\.(\d+)", readme, re.MULTILINE)
    assert {name: (int(major), int(minor)) for name, major, minor in documented} == {
        name: build.version for name, build in CUDA_BUILDS.items()
    }
    for build in ("cpu", "metal", "vulkan"):
        assert f"{MAKERS_INDEX}/{build}" in readme


@pytest.mark.skipif(sys.platform == "win32", reason="the library may be there")
def test_a_windows_without_the_cpp_runtime_is_sent_to_the_redistributable(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(GhostlightError, match="vc_redist"):
        patch.setattr(sys, "platform", "win32")
        require_cpp_runtime()
