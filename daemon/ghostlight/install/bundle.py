"""Makes a folder from which Ghostlight installs on a computer that has no network."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from importlib.metadata import Distribution, distribution
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop import extension_build
from ghostlight.errors import GhostlightError
from ghostlight.install.builds import PACKAGE, EngineWheels
from ghostlight.install.layout import Bundle, Runtime, this_platform
from ghostlight.install.packages import PipError, build_wheel, pip
from ghostlight.install.setting_up import require_pip

ADDED_ON_INSTALLING = ("INSTALLER", "REQUESTED", "direct_url.json")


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
    bundle.python_file.write_text(sysconfig.get_python_version() + "\n")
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
    wheels = EngineWheels.for_this_python()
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


def repack(package: Distribution, folder: Path) -> Path:
    """Turn an installed package back into a wheel, in a folder that holds no other."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for file in package.files or []:
            # Commands lie outside the package's folder, and installing makes them again.
            if file.hash and file.parts[0] != ".." and file.name not in ADDED_ON_INSTALLING:
                Path(scratch, file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(str(file.locate()), Path(scratch, file))
        packing = subprocess.run(
            [sys.executable, "-P", "-m", "wheel", "pack", "-d", folder, scratch], capture_output=True, errors="replace"
        )
    if packing.returncode:
        raise GhostlightError(f"cannot pack {package.name}: {packing.stderr.strip().splitlines()[-1]}")
    return next(folder.glob("*.whl"))
