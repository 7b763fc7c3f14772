"""Takes away what the installer, `setup` and the daemon placed, and nothing else."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ghostlight import paths, settings
from ghostlight.desktop import autostart, browsers, extension_build, launch, setting_up
from ghostlight.desktop.installer.engine import RECORD_NAME
from ghostlight.desktop.installer.runtime import Runtime
from ghostlight.desktop.placement import Account, remove_empty_folders
from ghostlight.desktop.scripts import command_script, host_script, login_script
from ghostlight.engine.catalogue import CHECKPOINTS
from ghostlight.errors import GhostlightError
from ghostlight.fitting.starter import CREDITS
from ghostlight.fitting.starter_sources import SOURCES
from ghostlight.service import instance, logs, pairing


def uninstall(account: Account, *, with_packs: bool) -> list[Path]:
    """Returns what is left in the home."""
    # The browsers go first, so that none of them starts the daemon again.
    for entry in (*browsers.registrations(account), *autostart.entries(account), command_script(account)):
        entry.remove()
    instance.stop_daemon()
    home, runtime = paths.home(), Runtime(paths.home())
    own = [*_own_files(account.system), *([paths.user_packs()] if with_packs else [])]
    if runtime.lock_file.exists():
        own += runtime.caches_created()
        if sys.platform == "win32":
            _remove_after_exit(runtime.folder)
        else:
            own.append(runtime.folder)
    for path in own:
        _remove(path)
    for folder in (*(path.parent for path in own), paths.user_packs()):
        remove_empty_folders(folder)
    return sorted(set(home.glob("*")) - {runtime.folder})


def _own_files(system: str) -> Iterator[Path]:
    """By name, since GHOSTLIGHT_HOME may be a folder that holds other things too."""
    home = paths.home()
    yield from (
        settings.file(),
        settings.lock_file(),
        pairing.file(),
        autostart.declined_mark(),
        setting_up.lock_file(),
    )
    yield from (launch.lock_file(), host_script(system).path, login_script(system).path)
    yield from (home / name for name in (RECORD_NAME, "daemon.lock", "daemon.json", "quit", "paused"))
    yield from logs.file().parent.glob(f"{logs.file().name}*")
    yield from map(extension_build.folder, extension_build.TARGETS)
    yield from setting_up.thunderbird_archives()
    yield from paths.readings().glob("*/[0-9a-f][0-9a-f]")
    for pattern in (CREDITS, ".*.download", *(f"{source.name}.jsonl" for source in SOURCES)):
        yield from (home / "corpus").glob(pattern)
    for pattern in ("install.lock", ".*.part", *(f"{name}.*" for name in CHECKPOINTS)):
        yield from paths.surrogates().glob(pattern)


def _remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise GhostlightError(f"cannot remove {error.filename or path}: {error.strerror}") from error


def _remove_after_exit(folder: Path) -> None:
    """Windows does not let a running Python delete itself."""
    script = (
        f"Wait-Process -Id {os.getpid()} -ErrorAction Ignore; Start-Sleep 2; "
        "Remove-Item -LiteralPath $env:DOOMED -Recurse -Force; [IO.Directory]::Delete((Split-Path $env:DOOMED))"
    )
    launch.spawn_detached(["powershell", "-NoProfile", "-Command", script], DOOMED=str(folder))
