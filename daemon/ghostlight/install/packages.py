"""Runs pip, quietly. Its own settings, such as PIP_INDEX_URL and PIP_FIND_LINKS, apply."""

import os
import subprocess
import zipfile
from collections.abc import Mapping
from email import message_from_bytes
from pathlib import Path

from ghostlight.errors import GhostlightError

SECONDS_A_DOT = 15
SHOWN_LINES = 15
FULL_DISK = ("No space left on device", "not enough space on the disk", "Disk quota exceeded")


class PipError(GhostlightError):
    """Another source of the same package may still work."""


def pip(python: Path, task: str, *arguments: str | Path, variables: Mapping[str, str] | None = None) -> str:
    """Returns pip's output. `task` completes the sentence "cannot ..."."""
    with subprocess.Popen(
        [python, "-P", "-m", "pip", "--disable-pip-version-check", "--no-input", *arguments],
        # PIP_USER, from the user's own settings, is refused inside a virtual environment.
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "PIP_USER": "0", **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        output = _wait_showing_life(process)
    if process.returncode == 0:
        return output
    if any(sign in output for sign in FULL_DISK):
        raise GhostlightError(f"cannot {task}: the disk is full. Free some space and try again")
    ending = "\n".join(f"    {line}" for line in output.strip().splitlines()[-SHOWN_LINES:])
    raise PipError(f"cannot {task}. pip ended with:\n{ending}")


def build_wheel(
    python: Path, task: str, folder: Path, *arguments: str | Path, variables: Mapping[str, str] | None = None
) -> Path:
    """Fetch or build one package's wheel, in a folder that holds no other."""
    pip(python, task, "wheel", "--no-deps", "--wheel-dir", folder, *arguments, variables=variables)
    return next(folder.glob("*.whl"))


def install_requirements(python: Path, wheel: Path, but: str | None = None) -> None:
    # importlib.metadata would keep the wheel open, and Windows then cannot delete it.
    with zipfile.ZipFile(wheel) as packed:
        name = next(name for name in packed.namelist() if name.endswith(".dist-info/METADATA"))
        requirements = message_from_bytes(packed.read(name)).get_all("Requires-Dist", [])
    needed = [line for line in requirements if "extra ==" not in line and not (but and line.startswith(but))]
    if needed:
        # Python compiles a module at first use, and most modules of the libraries are never used.
        pip(python, f"install what {wheel.name} needs", "install", "--no-compile", "--no-warn-conflicts", *needed)


def install_alone(python: Path, wheel: Path) -> None:
    """Even over another build of the same version."""
    pip(python, f"install {wheel.name}", "install", "--no-deps", "--force-reinstall", wheel)


def _wait_showing_life(process: subprocess.Popen[str]) -> str:
    dots = 0
    while True:
        try:
            output, _ = process.communicate(timeout=SECONDS_A_DOT)
        except subprocess.TimeoutExpired:
            print(".", end="", flush=True)
            dots += 1
        else:
            if dots:
                print(flush=True)
            return output
