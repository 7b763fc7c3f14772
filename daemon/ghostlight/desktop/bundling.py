"""Makes a folder from which Ghostlight installs on a computer that has no network."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop import extension_build
from ghostlight.desktop.installer.bundle_layout import Bundle, this_platform, this_python
from ghostlight.desktop.installer.engine_wheels import PACKAGE
from ghostlight.desktop.installer.packages import PipError, build_wheel, pip
from ghostlight.desktop.installer.runtime import Runtime
from ghostlight.desktop.repacking import repack
from ghostlight.desktop.setting_up import engine_wheels, require_pip
from ghostlight.errors import GhostlightError


def require_vacant(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GhostlightError(f"{folder} already exists: name a new or empty folder")


def make_bundle(folder: Path, model_files: Sequence[Path], gpu_builds: Sequence[str]) -> None:
    """The folder appears only once it is whole."""
    require_pip("make a bundle")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as scratch:
            draft = Bundle(Path(scratch, "bundle"))
            _fill(draft, model_files, gpu_builds)
            if folder.exists():
                folder.rmdir()
            draft.folder.rename(folder)
    except OSError as error:
        raise GhostlightError(f"cannot write the bundle in {folder}: {error.strerror or error}") from error


def _fill(bundle: Bundle, model_files: Sequence[Path], gpu_builds: Sequence[str]) -> None:
    shutil.copytree(paths.bundled("installer"), bundle.folder, ignore=shutil.ignore_patterns("__pycache__"))
    bundle.platform_file.write_text(this_platform() + "\n")
    bundle.python_file.write_text(this_python() + "\n")
    _add_libraries(bundle, _add_engines(bundle, gpu_builds))
    bundle.surrogates.mkdir()
    for file in model_files:
        shutil.copyfile(file, bundle.surrogates / file.name)
    for target in extension_build.TARGETS:
        extension_build.archive(target, bundle.folder / "extensions")
    python = Path(sys.base_prefix).resolve()
    # A Python that the installer fetched runs from any folder. A system's own does not.
    if python.is_relative_to(Runtime(paths.home()).folder.resolve()):
        shutil.copytree(python, bundle.folder / "python" / python.name)


def _add_engines(bundle: Bundle, gpu_builds: Sequence[str]) -> Path:
    """Returns the CPU's wheel."""
    wheels = engine_wheels()
    for build in gpu_builds:
        print(f"Fetching the {build} build of the engine.", flush=True)
        try:
            wheels.prebuilt(build, bundle.engines / build)
        except PipError as error:
            raise GhostlightError(f"cannot fetch the {build} build: {error}") from error
    print("Fetching the cpu build of the engine.", flush=True)
    try:
        return wheels.prebuilt("cpu", bundle.engines / "cpu")
    except PipError as error:
        print(f"  {error}.\n  Taking the build that is installed here, which may need hardware like this.", flush=True)
        return repack(distribution(PACKAGE), bundle.engines / "cpu")


def _add_libraries(bundle: Bundle, engine: Path) -> None:
    print("Fetching the other libraries.", flush=True)
    python, checkout = Path(sys.executable), paths.bundled("installer").parent
    if (checkout / "pyproject.toml").exists():
        ghostlight = build_wheel(python, "build Ghostlight's wheel", bundle.wheels, checkout)
    else:
        ghostlight = repack(distribution("ghostlight"), bundle.wheels)
    pip(python, "fetch the libraries", "wheel", "--wheel-dir", bundle.wheels, ghostlight, engine, "pip")
    (bundle.wheels / engine.name).unlink()
