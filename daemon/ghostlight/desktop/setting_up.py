"""The steps of `ghostlight setup` that concern this computer's engine, browsers and login."""

import sys
from collections.abc import Callable
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from ghostlight import __version__, paths
from ghostlight.desktop import autostart, browsers, extension_build
from ghostlight.desktop.installer.engine import EngineInstaller
from ghostlight.desktop.installer.engine_wheels import EngineWheels, pinned_version
from ghostlight.desktop.installer.hardware import Hardware
from ghostlight.desktop.launch import ensure_daemon
from ghostlight.desktop.placement import Account
from ghostlight.errors import GhostlightError
from ghostlight.service import client, instance


def lock_file() -> Path:
    return paths.home() / "setup.lock"


def engine_wheels() -> EngineWheels:
    return EngineWheels.from_usual_index(Path(sys.executable), pinned_version(distribution("ghostlight")))


def require_pip(task: str) -> None:
    if find_spec("pip") is None:
        raise GhostlightError(f"cannot {task} without pip: run `{sys.executable} -m ensurepip`")


def choose_engine(choice: str | None, warn: Callable[[str], None]) -> None:
    """Look for a better build of llama-cpp-python if the user asks, or if the hardware offers one."""
    installer = EngineInstaller(engine_wheels(), Hardware.detect(), paths.home())
    if choice is None:
        if installer.is_settled():
            return
        # Outside a virtual environment, other programs may rely on the build that is there.
        if sys.prefix == sys.base_prefix or find_spec("pip") is None:
            warn("another build of the engine would suit this computer: `ghostlight setup --engine auto` installs it")
            return
    require_pip("change the engine")
    # Windows cannot replace a library that is in use.
    was_running = instance.stop_daemon()
    try:
        installer.install(choice)
    finally:
        if was_running:
            ensure_daemon().close()


def build_extensions() -> None:
    for target in extension_build.TARGETS:
        extension_build.build(target)
    # Thunderbird keeps an add-on only if it comes as an archive.
    current = extension_build.archive("thunderbird", extension_build.folder("thunderbird").parent)
    for outdated in set(thunderbird_archives()) - {current}:
        outdated.unlink()


def thunderbird_archives() -> list[Path]:
    return list(extension_build.folder("thunderbird").parent.glob("ghostlight-thunderbird-*.xpi"))


def join_desktop(account: Account) -> None:
    browsers.register(account)
    if not autostart.declined_mark().exists():
        autostart.set_enabled(account, True)


def refresh_daemon() -> None:
    """Have a running daemon take up what was just installed."""
    status = client.control("reload")
    if status and status.version != __version__:
        instance.stop_daemon()
        ensure_daemon().close()
