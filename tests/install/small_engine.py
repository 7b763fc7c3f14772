"""Tiny wheels that pass for builds of llama-cpp-python. This file is also their source archive's build back end."""

import os
import tarfile
import zipfile
from pathlib import Path

VERSION = "0.3.38"
STEM = f"llama_cpp_python-{VERSION}"
ILLEGAL_INSTRUCTION = "import os, signal; os.kill(os.getpid(), signal.SIGILL)"


def write_wheel(folder, label, *, gpu=False, features=("AVX2",), on_import="", rate=10, score=0, more_files=None):
    """`rate` and `score` are what measuring it is to give."""
    description = "CPU : " + "".join(f"{feature} = 1 | " for feature in features)
    module = f"""{on_import}
__version__, measurement = {VERSION!r}, {[label, rate, [score]]!r}
def llama_backend_init(): pass
def llama_supports_gpu_offload(): return {gpu}
def llama_print_system_info(): return {description.encode()}
"""
    return _pack(folder, "llama_cpp_python", VERSION, {"llama_cpp.py": module, **(more_files or {})})


def write_nvidias_wheel(folder, version):
    files = {f"nvidia/cublas/lib/libcublas.so.{version}": ""}
    return _pack(folder, "cuda_toolkit", f"{version}.1", files, "Provides-Extra: cublas\nProvides-Extra: cudart\n")


def _pack(folder, name, version, files, fields=""):
    stem = f"{name}-{version}"
    files |= {
        f"{stem}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{fields}",
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{stem}.dist-info/RECORD": "",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return Path(wheel.filename)


def write_source_archive(folder):
    project = folder / "pyproject.toml"
    project.write_text('[build-system]\nrequires = []\nbuild-backend = "small_engine"\nbackend-path = ["."]\n')
    with tarfile.open(folder / f"{STEM}.tar.gz", "w:gz") as archive:
        for file in (project, Path(__file__)):
            archive.add(file, f"{STEM}/{file.name}")


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    switches = os.environ["CMAKE_ARGS"]
    features = ["AVX2"] if "-DGGML_NATIVE=ON" in switches else []
    gpu = "-DGGML_CUDA=ON" in switches
    return write_wheel(Path(wheel_directory), "compiled", gpu=gpu, features=features, rate=100 if gpu else 10).name
