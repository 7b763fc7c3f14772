"""Takes away what the installer, `setup` and the daemon placed, and nothing else."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ghostlight import devices, paths, settings
from ghostlight.desktop import autostart, browsers, extension_build, launch
from ghostlight.desktop.placement import Account, File, remove_empty_folders
from ghostlight.desktop.scripts import command_script, host_script, login_script
from ghostlight.engine.catalogue import CHECKPOINTS
from ghostlight.errors import GhostlightError
from ghostlight.fitting.starter import CREDITS
from ghostlight.fitting.starter_sources import SOURCES
from ghostlight.install import setting_up
from ghostlight.install.layout import Runtime
from ghostlight.service import instance, logs, pairing, presence


def uninstall(account: Account, *, with_packs: bool) -> list[Path]:
    """Returns what is left in the home."""
    home, runtime, command = paths.home(), Runtime(paths.home()), command_script(account)
    # The browsers go first, so that none of them starts the daemon again.
    for entry in (*browsers.registrations(account), *autostart.entries(account)):
        entry.remove()
    instance.stop_daemon()
    own = [*_own_files(account.system), *([paths.user_packs()] if with_packs else [])]
    if runtime.cache_note.exists() and (cache := runtime.cache_note.read_text(encoding="utf-8")):
        own.append(Path(cache))
    is_in_use = sys.platform == "win32" and runtime.lock_file.exists()
    if not is_in_use:
        command.remove()
        own += [runtime.folder] if runtime.lock_file.exists() else []
    for path in own:
        _remove(path)
    for folder in (*(path.parent for path in own), paths.user_packs()):
        remove_empty_folders(folder)
    if is_in_use:
        _remove_after_exit(runtime.folder, command)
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
    yield from (instance.lock_file(), instance.QUIT.file, instance.PAUSED.file, presence.file())
    yield from (devices.survey_file(), devices.gpu_builds_folder())
    yield from logs.file().parent.glob(f"{logs.file().name}*")
    yield from map(extension_build.folder, extension_build.TARGETS)
    yield from setting_up.thunderbird_archives()
    yield from paths.readings().glob("*/[0-9a-f][0-9a-f]")
    for pattern in (CREDITS, ".*.download", *(f"{source.name}.jsonl" for source in SOURCES)):
        yield from (home / "corpus").glob(pattern)
    for pattern in (
        "install.lock",
        ".*.part",
        "judge-" + "[0-9a-f]" * 16 + ".*",
        *(f"{name}.*" for name in CHECKPOINTS),
    ):
        yield from paths.surrogates().glob(pattern)


def _remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise GhostlightError(f"cannot remove {error.filename or path}: {error.strerror}") from error


def _remove_after_exit(runtime: Path, command: File) -> None:
    """Windows does not let a running Python delete itself, and complains when a running batch file goes."""
    # ping is the only way for cmd to wait without a console.
    steps = [
        '(for /l %n in (1,1,30) do if exist "%RUNTIME%" (ping -n 3 127.0.0.1 & rmdir /s /q "%RUNTIME%"))',
        *(['del "%COMMAND%"'] if command.is_placed() else []),
        'rmdir "%PARENT%"',
    ]
    places = {"RUNTIME": str(runtime), "PARENT": str(runtime.parent), "COMMAND": str(command.path)}
    launch.spawn_detached(f"cmd /d /c {' & '.join(steps)}", **places)
