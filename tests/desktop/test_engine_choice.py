"""Choosing a build of the engine, with the real pip in a real environment, and an index on this computer."""

import os
import socket
import subprocess
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ghostlight.desktop.installer.engine import EngineInstaller
from ghostlight.desktop.installer.engine_wheels import EngineWheels
from ghostlight.desktop.installer.hardware import Cuda, Hardware
from ghostlight.desktop.installer.runtime import Runtime
from ghostlight.errors import EngineError
from tests.desktop.small_engine import ILLEGAL_INSTRUCTION, VERSION, write_source_archive, write_wheel

PLAIN = Hardware("linux", "x86_64", frozenset({"avx2"}))
NVIDIA = replace(PLAIN, cuda=Cuda((12, 4), (8, 6), frozenset({12})), vulkan=True)


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    runtime = Runtime(tmp_path_factory.mktemp("runtime"))
    runtime.create(pip_wheel=None)
    return runtime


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


@pytest.fixture
def installer_for(runtime, index, pypi, empty_home):
    for module in list(runtime.environment.rglob("llama_cpp.*")):
        module.unlink()
    return lambda hardware, index=index: EngineInstaller(
        EngineWheels(runtime.python, VERSION, str(index)), hardware, empty_home
    )


def installed(runtime):
    script = "import llama_cpp; print(llama_cpp.label, end='')"
    return subprocess.check_output([runtime.python, "-B", "-c", script], text=True)


def test_the_makers_build_for_the_gpu_is_taken_from_their_index(installer_for, runtime, index):
    for build in ("cpu", "vulkan", "cu124"):
        write_wheel(index / build / "llama-cpp-python", build, gpu=build != "cpu", features=[])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=index)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        installer = installer_for(NVIDIA, f"http://127.0.0.1:{server.server_port}")
        assert not installer.is_settled()
        installer.install()
        server.shutdown()
    assert installed(runtime) == "cu124"
    assert installer.is_settled()


def test_builds_that_crash_or_find_no_gpu_are_passed_over(installer_for, runtime, index, capsys):
    write_wheel(index / "cu124", "cu124", gpu=True, on_import=ILLEGAL_INSTRUCTION)
    write_wheel(index / "vulkan", "vulkan", gpu=False)
    write_wheel(index / "cpu", "cpu")
    installer_for(NVIDIA).install()
    assert installed(runtime) == "cpu"
    said = capsys.readouterr().out
    assert "instructions that this processor lacks" in said
    assert "finds no GPU" in said


def test_without_the_index_it_compiles_for_this_processor(installer_for, runtime, pypi):
    write_source_archive(pypi)
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        installer = installer_for(PLAIN, f"http://127.0.0.1:{never_listening.getsockname()[1]}")
        installer.install()
    assert installed(runtime) == "compiled"
    assert not installer._installed().slow


def test_with_a_toolkit_it_compiles_for_the_gpu(installer_for, pypi):
    write_source_archive(pypi)
    (pypi / "nvcc").touch(mode=0o755)
    installer = installer_for(replace(NVIDIA, vulkan=False))
    installer.install()
    assert installer._installed().gpu


def test_a_build_without_avx2_is_only_the_last_resort(installer_for, runtime, index, pypi):
    write_wheel(index / "cpu", "slow", features=[])
    installer_for(PLAIN).install()
    assert installed(runtime) == "slow"
    write_source_archive(pypi)
    installer_for(PLAIN).install()
    assert installed(runtime) == "compiled"


def test_a_working_engine_stays_when_no_gpu_build_can_be_had(installer_for, runtime, index):
    write_wheel(index / "cpu", "cpu")
    installer_for(PLAIN).install()
    with_new_card = installer_for(NVIDIA)
    assert not with_new_card.is_settled()
    with_new_card.install()
    assert installed(runtime) == "cpu"
    assert with_new_card.is_settled(), "the search must not be repeated at every set-up"


def test_the_users_choice_is_remembered(installer_for, runtime, index):
    write_wheel(index / "cu124", "cu124", gpu=True)
    write_wheel(index / "cpu", "cpu")
    installer_for(NVIDIA).install("cpu")
    installer_for(NVIDIA).install()
    assert installed(runtime) == "cpu"


@pytest.mark.parametrize(
    ("system", "remedy"), [("linux", "apt install g++"), ("darwin", "xcode-select"), ("win32", "Build Tools")]
)
def test_when_nothing_works_the_missing_compiler_is_named(system, remedy, installer_for, index, capsys):
    write_wheel(index / "cpu", "for a newer processor", features=["AVX2", "AVX512"])
    with pytest.raises(EngineError, match="no build of the engine"):
        installer_for(replace(PLAIN, system=system)).install()
    said = capsys.readouterr().out
    assert "lacks (AVX512)" in said
    assert remedy in said
