"""No common computer needs a compiler. The engine, whose makers publish its wheels apart, is left out."""

import runpy
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from ghostlight.install.builds import PACKAGE, cuda_libraries
from ghostlight.install.hardware import CUDA_BUILDS

ROOT = Path(__file__).parents[2]
SUITABLE = runpy.run_path(str(ROOT / "installer" / "suitable.py"))
WINDOWS, LINUX = "x86_64-pc-windows-msvc", "x86_64-manylinux_2_28"


def failure(requirements, platform, python):
    options = ["--only-binary=:all:", f"--python-platform={platform}", "--python-version={}.{}".format(*python)]
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads", "--system-certs", *options, "-"]
    result = subprocess.run(command, input="\n".join(requirements), capture_output=True, text=True)
    return f"{platform}, Python {python}: {result.stderr}" if result.returncode else ""


def assert_have_wheels(*choices):
    # They spend their time waiting for the index.
    with ThreadPoolExecutor(4) as pool:
        assert not "".join(pool.map(lambda case: failure(*case), product(*choices)))


def test_every_library_has_a_wheel():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    platforms = [WINDOWS, LINUX, "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-apple-darwin"]
    libraries = [line for line in dependencies if not line.startswith(PACKAGE)]
    assert_have_wheels([libraries], platforms, [SUITABLE["OLDEST"], SUITABLE["NEWEST"]])


def test_nvidia_publishes_the_libraries_of_each_cuda_build():
    assert_have_wheels([[cuda_libraries(build)] for build in CUDA_BUILDS], [WINDOWS, LINUX], [SUITABLE["NEWEST"]])
