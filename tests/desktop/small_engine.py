"""Tiny wheels that pass for builds of llama-cpp-python. This file is also their source archive's build back end."""

import os
import tarfile
import zipfile
from pathlib import Path

VERSION = "0.3.38"
STEM = f"llama_cpp_python-{VERSION}"
ILLEGAL_INSTRUCTION = "import os, signal; os.kill(os.getpid(), signal.SIGILL)"


def write_wheel(folder, label, *, gpu=False, features=("AVX2",), on_import=""):
    description = "CPU : " + "".join(f"{feature} = 1 | " for feature in features)
    files = {
        "llama_cpp.py": f"""{on_import}
__version__, label = {VERSION!r}, {label!r}
def llama_backend_init(): pass
def llama_supports_gpu_offload(): return {gpu}
def llama_print_system_info(): return {description.encode()}
""",
        f"{STEM}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: llama_cpp_python\nVersion: {VERSION}\n",
        f"{STEM}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{STEM}.dist-info/RECORD": "",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{STEM}-py3-none-any.whl", "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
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
    return write_wheel(Path(wheel_directory), "compiled", gpu="-DGGML_CUDA=ON" in switches, features=features).name
