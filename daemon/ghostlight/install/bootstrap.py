"""Installs or upgrades Ghostlight from a checkout or an offline bundle."""

# No library is installed yet, so this and what it imports use the standard library only. Once they are,
# `ghostlight finish-install` does the rest.

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import venv
from contextlib import closing
from pathlib import Path

from ghostlight.errors import GhostlightError
from ghostlight.install.builds import INDEX_VARIABLE, PACKAGE
from ghostlight.install.hardware import ENGINE_CHOICES, require_cpp_runtime
from ghostlight.install.layout import Bundle, Runtime, this_platform
from ghostlight.install.packages import build_wheel, install_alone, install_requirements, pip
from ghostlight.storage import replacing

# The environment, the model's download and its converted form, with a margin.
NEEDED_MEGABYTES = 1000
INTERRUPTED = 130
IDENTITY = "import os, pip, sys; print(ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2])))"


def main(source: Path) -> int:
    parser = argparse.ArgumentParser(prog="install", description=__doc__)
    parser.add_argument("--no-desktop", action="store_true", help="register with no browser, and do not start at login")
    parser.add_argument("--engine", choices=ENGINE_CHOICES, help="the build of llama.cpp (default: the fastest here)")
    parser.add_argument("--home", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    home = options.home.expanduser().absolute()
    runtime, bundle = Runtime(home), Bundle(source) if Bundle(source).wheels.is_dir() else None
    os.environ["GHOSTLIGHT_HOME"] = str(home)
    # Packages that these point to would pass for installed, and be missing at the next login.
    for name in ("PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    flags = {"--no-desktop": options.no_desktop, f"--engine={options.engine}": options.engine, "--offline": bundle}
    try:
        require_cpp_runtime()
        if bundle:
            _use_only(bundle)
        with closing(_lock(runtime.lock_file)):
            print(f"Installing Ghostlight in {home}", flush=True)
            _install(runtime, source, bundle)
            finish = ["finish-install", *(flag for flag, wanted in flags.items() if wanted)]
            return subprocess.run([runtime.python, "-P", "-m", "ghostlight", *finish]).returncode
    except (GhostlightError, OSError, sqlite3.Error) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run the installer again to finish.", file=sys.stderr)
        return INTERRUPTED


def _lock(file: Path) -> sqlite3.Connection:
    """SQLite has the standard library's only lock that works on every system."""
    file.parent.mkdir(parents=True, exist_ok=True)
    database, notice = sqlite3.connect(file, timeout=1, isolation_level=None), "Waiting for another installer.\n"
    while True:
        try:
            database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            return database
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            print(notice, end="", flush=True)
            notice = ""


def _use_only(bundle: Bundle) -> None:
    made_for = bundle.platform_file.read_text().strip()
    if made_for != this_platform():
        raise GhostlightError(f"this bundle is for {made_for}, and this computer is {this_platform()}")
    os.environ.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=bundle.wheels.as_uri(), PIP_CONFIG_FILE=os.devnull)
    os.environ[INDEX_VARIABLE] = str(bundle.engines)


def _install(runtime: Runtime, source: Path, bundle: Bundle | None) -> None:
    python, home = runtime.python, runtime.folder.parent
    if _ask(python, "-c", IDENTITY) != ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2])):
        _require_space(home)
        _stop_daemon(runtime)
        _create(runtime, bundle.wheel("pip") if bundle else None)
    print("Installing the libraries.", flush=True)
    with tempfile.TemporaryDirectory(prefix="ghostlight-") as scratch:
        wheel = bundle.wheel("ghostlight") if bundle else build_wheel(python, "build Ghostlight", Path(scratch), source)
        _stop_daemon(runtime)
        install_requirements(python, wheel, but=PACKAGE)
        install_alone(python, wheel)
    for model_file in bundle.surrogates.iterdir() if bundle else []:
        with replacing(home / model_file.relative_to(source)) as draft:
            shutil.copyfile(model_file, draft)


def _require_space(home: Path) -> None:
    free = shutil.disk_usage(home).free // 1_000_000
    if free < NEEDED_MEGABYTES:
        raise GhostlightError(
            f"the disk of {home} has {free} MB free, and installing needs {NEEDED_MEGABYTES} MB. "
            "Free some space, or set GHOSTLIGHT_HOME to a folder on another disk"
        )


def _stop_daemon(runtime: Runtime) -> None:
    """With the mark of a quit, no browser starts it while its files are being replaced."""
    runtime.folder.with_name("quit").touch()
    _ask(runtime.python, "-m", "ghostlight", "quit")


def _create(runtime: Runtime, pip_wheel: Path | None) -> None:
    """A wheel of pip spares the need for `ensurepip`, which Debian and Ubuntu package apart from Python."""
    try:
        venv.create(runtime.environment, clear=True, symlinks=sys.platform != "win32", with_pip=pip_wheel is None)
    except subprocess.CalledProcessError as error:
        cause = error.output.decode(errors="replace").strip().rpartition("\n")[2]
        raise GhostlightError(f"cannot make a Python environment in {runtime.environment}: {cause}") from error
    if pip_wheel:
        pip(runtime.python, "install pip", "install", "-I", pip_wheel, variables={"PYTHONPATH": str(pip_wheel)})
    cache = _ask(runtime.python, "-m", "pip", "cache", "dir")
    if cache and not Path(cache).exists():
        runtime.cache_note.write_text(cache, encoding="utf-8")


def _ask(python: Path, *arguments: str) -> str | None:
    """What that Python prints, or None if it fails."""
    try:
        command: list[str | Path] = [python, "-P", "-X", "utf8", *arguments]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
