"""Borrows the system's GTK bindings, `gi`, which pip cannot install without a compiler and which Linux's tray needs."""

import importlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType

from ghostlight.errors import GhostlightError

_VERSION = sysconfig.get_python_version()
SYSTEM_PACKAGES = (
    Path("/usr/lib/python3/dist-packages"),  # Debian and Ubuntu
    Path(f"/usr/lib64/python{_VERSION}/site-packages"),  # Fedora and openSUSE
    Path(f"/usr/lib/python{_VERSION}/site-packages"),  # Arch
)
REMEDY = (
    f"install the system's GTK bindings for Python {_VERSION} "
    "(on Debian and Ubuntu, python3-gi and gir1.2-ayatanaappindicator3-0.1), and restart Ghostlight"
)


def is_needed() -> bool:
    return sys.platform not in ("win32", "darwin")


def has_display() -> bool:
    return not is_needed() or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def load(library: str, version: str) -> ModuleType:
    """One of the libraries in `gi.repository`."""
    if not has_display():
        raise GhostlightError("there is no display")
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    if not (runtime and os.access(f"{runtime}/bus", os.F_OK)):
        # With no session bus to find, GTK would launch one, which outlives us and which no panel is on.
        os.environ.setdefault("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    try:
        _import_gi().require_version(library, version)
        # Wayland gives a program without a window neither a status icon nor the clipboard.
        with variable("GDK_BACKEND", "x11,wayland"):
            return importlib.import_module(f"gi.repository.{library}")
    except (ImportError, ValueError) as error:
        raise GhostlightError(f"{library} is missing: {REMEDY}") from error


@contextmanager
def variable(name: str, value: str) -> Iterator[None]:
    """Set for a library that reads it on import, but not for the programs that we start later."""
    before = os.environ.get(name)
    os.environ.setdefault(name, value)
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]


def _import_gi() -> ModuleType:
    if find_spec("gi") is None:
        # Only `gi` is taken, since the system's other packages could stand in for ours.
        native_part = f"gi/_gi{sysconfig.get_config_var('EXT_SUFFIX')}"
        folders = [str(folder) for folder in SYSTEM_PACKAGES if (folder / native_part).exists()]
        if (spec := PathFinder.find_spec("gi", folders)) and spec.loader:
            module = sys.modules["gi"] = module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except ImportError:
                del sys.modules["gi"]
                raise
    return importlib.import_module("gi")
