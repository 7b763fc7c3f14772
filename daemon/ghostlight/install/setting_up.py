"""The steps of `ghostlight setup` that concern this computer's engine, browsers and login."""

import sys
from importlib.util import find_spec
from pathlib import Path

from ghostlight import __version__, paths
from ghostlight.desktop import autostart, browsers, extension_build
from ghostlight.desktop.launch import ensure_daemon
from ghostlight.desktop.placement import Account
from ghostlight.errors import GhostlightError
from ghostlight.install.builds import EngineWheels
from ghostlight.install.choosing import EngineChooser
from ghostlight.install.hardware import Hardware
from ghostlight.service import client, instance


def lock_file() -> Path:
    return paths.home() / "setup.lock"


def require_pip(task: str) -> None:
    if find_spec("pip") is None:
        raise GhostlightError(f"cannot {task} without pip: run `{sys.executable} -m ensurepip`")


def choose_engine(choice: str | None, pack_name: str, *, may_compile: bool) -> None:
    """Measure the builds of the engine if the user asks, or if this hardware has not been measured."""
    # Outside a virtual environment, other programs may rely on the build that is there.
    may_replace = choice is not None or sys.prefix != sys.base_prefix
    chooser = EngineChooser(EngineWheels.for_this_python(), Hardware.detect(), pack_name, may_compile, may_replace)
    if choice is None and chooser.is_settled():
        return
    if choice:
        require_pip("change the engine")
    # It would upset the timings, and Windows cannot replace a library that is in use.
    was_running = instance.stop_daemon()
    try:
        chooser.choose(choice)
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
    try:
        status = client.control("reload")
        is_stale = status is not None and status.version != __version__
    except client.NotAnsweringError:
        is_stale = True
    if is_stale:
        instance.stop_daemon()
        ensure_daemon().close()
