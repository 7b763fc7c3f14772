"""Strings in the Windows registry, under HKEY_CURRENT_USER. The empty name is a key's default value."""

import importlib
from typing import Any


def _winreg() -> Any:  # noqa: ANN401
    return importlib.import_module("winreg")  # Only Windows has it.


def read(key: str, name: str) -> str | None:
    winreg = _winreg()
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
            return str(winreg.QueryValueEx(handle, name)[0])
    except FileNotFoundError:
        return None


def write(key: str, name: str, value: str) -> None:
    winreg = _winreg()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
        winreg.SetValueEx(handle, name, 0, winreg.REG_SZ, value)


def delete(key: str, name: str) -> None:
    """Deleting the default value takes its key too."""
    winreg = _winreg()
    if name:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
            winreg.DeleteValue(handle, name)
    else:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
