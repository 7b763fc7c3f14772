"""No common computer needs a compiler. The engine, whose makers publish its wheels apart, is left out."""

import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from ghostlight.install.builds import PACKAGE, cuda_libraries
from ghostlight.install.hardware import CUDA_BUILDS

ROOT = Path(__file__).parents[2]
SUITABLE = runpy.run_path(str(ROOT / "installer" / "suitable.py"))
WINDOWS, LINUX = "x86_64-pc-windows-msvc", "x86_64-manylinux_2_28"


def assert_has_wheels(requirements, platform, python):
    options = ["--only-binary=:all:", f"--python-platform={platform}", "--python-version={}.{}".format(*python)]
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads", "--system-certs", *options, "-"]
    result = subprocess.run(command, input="\n".join(requirements), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("python", [SUITABLE["OLDEST"], SUITABLE["NEWEST"]], ids=str)
@pytest.mark.parametrize(
    "platform", [WINDOWS, LINUX, "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-apple-darwin"]
)
def test_every_library_has_a_wheel(platform, python):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert_has_wheels([line for line in dependencies if not line.startswith(PACKAGE)], platform, python)


@pytest.mark.parametrize("build", CUDA_BUILDS)
def test_nvidia_publishes_the_libraries_of_each_cuda_build(build):
    for platform in (WINDOWS, LINUX):
        assert_has_wheels([cuda_libraries(build)], platform, SUITABLE["NEWEST"])
