"""Scripts that run one of our modules with this Python and this home, whatever their caller's environment."""

import shlex
import sys
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop.placement import Account, File


def module_command(module: str, python: str | None = None) -> list[str]:
    # -P: a `ghostlight` or `json.py` in the working folder must not be imported.
    return [python or sys.executable, "-P", "-m", module]


def host_script(system: str) -> File:
    return _script(paths.home() / "bin" / "native-host", "ghostlight.desktop.native_host", system)


def login_script(system: str) -> File:
    return _script(paths.home() / "bin" / "ghostlight", "ghostlight", system)


def command_script(account: Account) -> File:
    """The `ghostlight` command of an installation that the installer made, in a folder that is usually on PATH."""
    folder = "AppData/Local/Microsoft/WindowsApps" if account.system == "win32" else ".local/bin"
    return _script(account.home / folder / "ghostlight", "ghostlight", account.system, home_may_move=True)


def _script(path: Path, module: str, system: str, *, home_may_move: bool = False) -> File:
    variable, command = paths.HOME_VARIABLE, module_command(module)
    if system == "win32":
        unless_set = f"if not defined {variable} " if home_may_move else ""
        lines = [
            f'{unless_set}set "{variable}={paths.home()}"'.replace("%", "%%"),
            " ".join(f'"{word}"' for word in command).replace("%", "%%") + " %*",
        ]
        # chcp lets cmd read UTF-8. It also changes the caller's console and, given the chance, swallows its input.
        code_page = [] if all(map(str.isascii, lines)) else ["chcp 65001 <nul >nul"]
        lines = ["@echo off", "setlocal", *code_page, *lines]
        return File(path.with_suffix(".bat"), "".join(f"{line}\r\n" for line in lines).encode())
    unless_set = f'[ -n "${{{variable}:-}}" ] || ' if home_may_move else ""
    lines = [
        "#!/bin/sh",
        f"{unless_set}export {variable}={shlex.quote(str(paths.home()))}",
        f'exec {shlex.join(command)} "$@"',
    ]
    return File(path, "".join(f"{line}\n" for line in lines).encode(), executable=True)
