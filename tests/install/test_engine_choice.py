"""Choosing a build of the engine, with the real pip in a real environment, and an index on this computer.

The builds are tiny stand-ins, which say what measuring them gives. test_trial.py measures the real engine.
"""

import json
import os
import shutil
import socket
import subprocess
import sysconfig
import threading
import venv
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pip
import pytest

from ghostlight import devices
from ghostlight.errors import EngineError
from ghostlight.install import trial
from ghostlight.install.builds import EngineWheels
from ghostlight.install.choosing import EngineChooser
from ghostlight.install.hardware import Cuda, Hardware
from ghostlight.install.layout import Runtime
from tests.install.small_engine import (
    ILLEGAL_INSTRUCTION,
    VERSION,
    write_nvidias_wheel,
    write_source_archive,
    write_wheel,
)

PLAIN = Hardware("linux", "x86_64", frozenset({"avx2"}))
INTEGRATED = replace(PLAIN, vulkan=True)
NVIDIA = replace(PLAIN, cuda=Cuda((12, 2), (9, 0)), vulkan=True)
NEEDS_CUBLAS = "import os; assert 'nvidia/cublas/lib' in os.environ['LD_LIBRARY_PATH']"


@pytest.fixture
def python(empty_home):
    """Of an environment that holds pip alone."""
    runtime = Runtime(empty_home)
    venv.create(runtime.environment, symlinks=True)
    Path(sysconfig.get_path("purelib", vars={"base": runtime.environment}), "pip").symlink_to(pip.__path__[0])
    return runtime.python


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def pypi(tmp_path, monkeypatch):
    """pip's only source, and the only folder on PATH."""
    folder = tmp_path / "pypi"
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_INDEX_URL", folder.as_uri())
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("PATH", str(folder))
    return folder


def loaded(python, variables=None):
    script = "import json, llama_cpp; print(json.dumps(llama_cpp.measurement))"
    answer = subprocess.check_output([python, "-B", "-c", script], env=os.environ | (variables or {}))
    return trial.Measurement(*json.loads(answer))


@pytest.fixture
def chooser_for(python, index, pypi, monkeypatch):
    monkeypatch.setattr(
        trial, "measure", lambda python, folder, *_, **__: loaded(python, folder and devices.build_variables(folder))
    )
    return lambda hardware, index=index: EngineChooser(EngineWheels(python, VERSION, str(index)), hardware, "pack")


@pytest.fixture
def preinstall(python, tmp_path):
    def preinstall(label, **traits):
        packages = sysconfig.get_path("purelib", vars={"base": python.parents[1]})
        shutil.unpack_archive(write_wheel(tmp_path / "old", label, **traits), packages, "zip")

    return preinstall


@pytest.fixture
def in_use(python):
    """The build that the engine's child would load, under that setting."""
    return lambda setting="auto": loaded(python, devices.use_gpu(setting) and devices.gpu_variables()).device


def test_the_fastest_gpu_build_is_kept_beside_the_cpus_with_nvidias_libraries(chooser_for, in_use, index, pypi):
    write_wheel(index / "cpu" / "llama-cpp-python", "cpu")
    write_wheel(index / "vulkan" / "llama-cpp-python", "vulkan", gpu=True, rate=50)
    write_wheel(index / "cu121" / "llama-cpp-python", "cu121", gpu=True, rate=100, on_import=NEEDS_CUBLAS)
    write_nvidias_wheel(pypi, "12.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=index)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        chooser = chooser_for(NVIDIA, f"http://127.0.0.1:{server.server_port}")
        assert not chooser.is_settled()
        chooser.choose()
        server.shutdown()
    assert (in_use(), in_use("cpu")) == ("cu121", "cpu")
    assert [timing.passages_per_second for timing in devices.read_survey().timings] == [10, 100, 50]
    assert [folder.name for folder in devices.gpu_builds_folder().iterdir()] == ["cu121"]
    assert chooser.is_settled()
    shutil.rmtree(devices.gpu_builds_folder() / "cu121" / "nvidia")
    assert not chooser.is_settled(), "set-up must mend a build that has stopped loading"


def test_a_gpu_that_is_slower_than_the_cpu_is_used_only_on_request(chooser_for, in_use, index, preinstall):
    preinstall("cpu")
    wheel = write_wheel(index / "vulkan", "vulkan", gpu=True, rate=5)
    chooser_for(INTEGRATED).choose()
    assert (in_use(), in_use("gpu")) == ("cpu", "vulkan")
    wheel.unlink()  # What is there is not fetched again.
    chooser_for(INTEGRATED).choose("vulkan")
    chooser_for(INTEGRATED).choose()
    assert in_use() == "vulkan", "a build that was named is remembered"
    with pytest.raises(EngineError, match="the metal build cannot be used"):
        chooser_for(INTEGRATED).choose("metal")
    assert in_use() == "vulkan"


@pytest.mark.parametrize(
    ("traits", "cause"),
    [
        ({"gpu": True, "on_import": ILLEGAL_INSTRUCTION}, "instructions that this processor lacks"),
        ({"gpu": False}, "finds no GPU"),
        ({"gpu": True, "score": 5}, "do not agree with the CPU's"),
    ],
)
def test_a_bad_gpu_build_is_passed_over_for_good(traits, cause, chooser_for, in_use, index, preinstall, capsys):
    preinstall("cpu")
    write_wheel(index / "vulkan", "vulkan", rate=100, **traits)
    chooser = chooser_for(INTEGRATED)
    chooser.choose()
    assert cause in capsys.readouterr().out
    assert in_use("gpu") == "cpu"
    assert chooser.is_settled(), "the search must not be repeated at every set-up"


def test_an_offline_index_brings_nvidias_libraries_too(chooser_for, in_use, index, preinstall):
    preinstall("cpu")
    write_wheel(index / "cu122", "cu122", gpu=True, on_import=NEEDS_CUBLAS)
    write_nvidias_wheel(index / "cu122", "12.2")
    chooser_for(PLAIN).choose("cu122")
    assert in_use() == "cu122"


def test_a_gpu_build_in_the_cpus_place_gives_way_only_in_our_own_environment(chooser_for, in_use, index, preinstall):
    preinstall("cuda", gpu=True)
    write_wheel(index / "cpu", "cpu")
    replace(chooser_for(PLAIN), may_replace=False).choose()
    assert [timing.build for timing in devices.read_survey().timings] == ["cpu", "installed"]
    chooser_for(PLAIN).choose()
    assert in_use("cpu") == "cpu"


def test_a_build_without_avx2_is_only_the_last_resort(chooser_for, in_use, index, pypi):
    write_wheel(index / "cpu", "slow", features=[])
    replace(chooser_for(PLAIN), may_compile=False).choose()
    assert in_use() == "slow"
    write_source_archive(pypi)
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        chooser_for(PLAIN, f"http://127.0.0.1:{never_listening.getsockname()[1]}").choose()
    assert in_use() == "compiled"


def test_with_a_toolkit_it_compiles_for_the_gpu(chooser_for, in_use, pypi, preinstall):
    preinstall("cpu")
    write_source_archive(pypi)
    (pypi / "nvcc").touch(mode=0o755)
    chooser_for(PLAIN).choose("cu122")
    assert (in_use(), in_use("cpu")) == ("compiled", "cpu")


def test_when_nothing_works_the_missing_compiler_is_named(chooser_for, capsys):
    with pytest.raises(EngineError, match="no build of the engine"):
        chooser_for(replace(PLAIN, system="win32")).choose("source")
    assert "Build Tools" in capsys.readouterr().out
