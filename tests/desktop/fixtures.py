"""Fixtures for the tests of the desktop and of installing."""

import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from ghostlight import devices, paths
from ghostlight.desktop.placement import Account
from ghostlight.install.builds import INDEX_VARIABLE, EngineWheels
from ghostlight.install.hardware import Hardware
from ghostlight.service.instance import stop_daemon


@pytest.fixture(autouse=True)
def contained(empty_home, monkeypatch, tmp_path):
    """No test here reaches the makers' index or the real desktop, or leaves a detached daemon running."""
    monkeypatch.setenv(INDEX_VARIABLE, str(tmp_path / "no-index"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    yield
    stop_daemon()


@pytest.fixture
def home(home):
    """As if the devices had been measured, so that `setup` leaves the tests' own engine alone."""
    devices.write_survey(devices.Survey("auto", Hardware.detect().gpu_builds(), EngineWheels.for_this_python().version))
    return home


@pytest.fixture
def awkward_home(home, monkeypatch):
    """A home whose name needs every kind of quoting."""
    moved = home.rename(home.with_name("""Zoë's "100%" $HOME `x` \\ & more"""))
    monkeypatch.setenv(paths.HOME_VARIABLE, str(moved))
    return moved


@pytest.fixture
def registry(monkeypatch):
    """A stand-in for Windows' `winreg`. Returns its values, by key and name."""
    values = {}

    def open_key(_root, key):
        if not any(known == key for known, _ in values):
            raise FileNotFoundError(key)
        return nullcontext(key)

    def query(key, name):
        if (key, name) not in values:
            raise FileNotFoundError(name)
        return values[key, name], "REG_SZ"

    winreg = SimpleNamespace(
        HKEY_CURRENT_USER="HKCU",
        REG_SZ="REG_SZ",
        OpenKey=open_key,
        CreateKey=lambda _root, key: nullcontext(key),
        QueryValueEx=query,
        SetValueEx=lambda key, name, _reserved, _type, value: values.update({(key, name): value}),
        DeleteValue=lambda key, name: values.pop((key, name)),
        DeleteKey=lambda _root, key: values.pop((key, "")),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    return values


@pytest.fixture
def account_on():
    """The tests' user, on the system named."""
    return lambda system: Account(system, Path.home(), Path.home() / ".config")
