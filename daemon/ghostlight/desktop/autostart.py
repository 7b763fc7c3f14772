"""Starts the daemon when the user logs in."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop.placement import Account, Entry, File, RegistryValue
from ghostlight.desktop.scripts import login_script, module_command
from ghostlight.storage import write_atomically

LAUNCHD_LABEL = "org.ghostlight.daemon"
WINDOWS_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def entries(account: Account) -> list[Entry]:
    if account.system == "win32":
        # A script would open a console window.
        windowless = module_command("ghostlight.desktop.launch", str(Path(sys.executable).with_name("pythonw.exe")))
        return [RegistryValue(WINDOWS_RUN_KEY, "Ghostlight", subprocess.list2cmdline([*windowless, paths.home()]))]
    script = login_script(account.system)
    if account.system == "darwin":
        agent = {
            "Label": LAUNCHD_LABEL,
            "ProgramArguments": [str(script.path), "serve"],
            "RunAtLoad": True,
            "ProcessType": "Interactive",  # launchd throttles the others, and a right-click waits on this one.
        }
        return [script, File(account.home / "Library/LaunchAgents" / f"{LAUNCHD_LABEL}.plist", plistlib.dumps(agent))]
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Ghostlight",
        "Comment=Marks the paragraphs that a language model probably wrote",
        # Launchers look for the program before they undo the quoting, so an unusual path cannot come first.
        f"Exec=sh {_desktop_entry_argument(str(script.path))} serve",
    ]
    return [script, File(account.config / "autostart/ghostlight.desktop", "\n".join([*lines, ""]).encode())]


def is_enabled(account: Account) -> bool:
    return all(entry.is_placed() for entry in entries(account))


def declined_mark() -> Path:
    """Exists once the user has switched it off, so that an upgrade does not switch it on again."""
    return paths.home() / "no-autostart"


def set_enabled(account: Account, enabled: bool) -> None:
    if enabled:
        for entry in entries(account):
            entry.place()
        declined_mark().unlink(missing_ok=True)
    else:
        for entry in entries(account):
            entry.remove()
        write_atomically(declined_mark(), b"")


def _desktop_entry_argument(text: str) -> str:
    """Quoted as an argument, then escaped as a value: the Desktop Entry Specification asks for both."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", text) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
