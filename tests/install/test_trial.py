"""Trying out the real engine, and a GPU build of it that fails."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from ghostlight import devices
from ghostlight.errors import EngineError
from ghostlight.install import trial
from tests.install.small_engine import ILLEGAL_INSTRUCTION

PYTHON = Path(sys.executable)


def write_build(folder, change):
    """The real engine, with a change made once it has loaded."""
    real = Path(find_spec("llama_cpp").origin)
    (folder / "llama_cpp").mkdir(parents=True)
    (folder / "llama_cpp" / "__init__.py").write_text(
        f"__file__, __path__ = {str(real)!r}, [{str(real.parent)!r}]\n{real.read_text()}\n{change}\n"
    )
    return folder


def test_the_cpu_is_timed_on_real_text(home, pack):
    measured = trial.measure(PYTHON, None, pack.name, gpu=False)
    assert measured.device.startswith("CPU")
    assert measured.passages_per_second > 0
    assert measured.agrees_with(measured)
    assert not measured.agrees_with(trial.Measurement("broken", 1, [0.0] * len(measured.scores)))


def test_a_build_that_loads_and_dies_at_its_first_batch_is_found_out(home, pack, tmp_path):
    build = write_build(tmp_path, f"def llama_decode(*_): {ILLEGAL_INSTRUCTION}")
    assert trial.probe(PYTHON, build).version
    with pytest.raises(EngineError, match="instructions"):
        trial.measure(PYTHON, build, pack.name, gpu=False)


def test_a_gpu_build_that_stops_loading_leaves_the_cpu_and_a_notice(private_daemon, cli):
    write_build(devices.gpu_builds_folder() / "cu124", "raise OSError('libcuda.so.1 is missing')")
    devices.write_survey(devices.Survey(gpu_build="cu124"))
    status = private_daemon.start().status()
    assert status.device.startswith("CPU")
    (notice,) = status.notices
    assert "the CPU is in use" in notice
    doctor = cli("doctor")
    assert doctor.returncode == 1
    assert "ghostlight setup --engine auto" in doctor.stdout
