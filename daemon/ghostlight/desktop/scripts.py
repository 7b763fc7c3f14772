"""Scripts that run one of our modules with this Python and this home, whatever their caller's environment."""

import shlex
import sys
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop.placement import File


def module_command(module: str, python: str | None = None) -> list[str]:
    # -P: a `ghostlight` or `json.py` in the working folder must not be imported.
    return [python or sys.executable, "-P", "-m", module]


def script(path: Path, module: str, system: str) -> File:
    """On Windows the script's name gains `.bat`."""
    command = module_command(module)
    if system == "win32":
        lines = [
            "@echo off",
            "setlocal",
            "chcp 65001 >nul",  # The lines below are UTF-8.
            f'set "{paths.HOME_VARIABLE}={paths.home()}"'.replace("%", "%%"),
            " ".join(f'"{word}"' for word in command).replace("%", "%%") + " %*",
        ]
        return File(path.with_suffix(".bat"), "".join(f"{line}\r\n" for line in lines).encode())
    lines = [
        "#!/bin/sh",
        f"export {paths.HOME_VARIABLE}={shlex.quote(str(paths.home()))}",
        f'exec {shlex.join(command)} "$@"',
    ]
    return File(path, "".join(f"{line}\n" for line in lines).encode(), executable=True)
