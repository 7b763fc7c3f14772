"""Registers the native-messaging host, through which only our extensions learn the port and the secret."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ghostlight.desktop.extension_build import extension_id
from ghostlight.desktop.placement import Account, Entry, File, RegistryValue
from ghostlight.desktop.scripts import host_script

HOST_NAME = "org.ghostlight.daemon"

Family = Literal["chromium", "gecko"]


@dataclass(frozen=True)
class Browser:
    """Where one browser looks for hosts: a folder under ~/.config, one under ~/Library, and a key under Software."""

    name: str
    family: Family
    linux: str
    macos: str
    windows: str


BROWSERS = (
    Browser("Chrome", "chromium", "google-chrome", "Application Support/Google/Chrome", r"Google\Chrome"),
    Browser("Chromium", "chromium", "chromium", "Application Support/Chromium", "Chromium"),
    Browser("Edge", "chromium", "microsoft-edge", "Application Support/Microsoft Edge", r"Microsoft\Edge"),
    Browser(
        "Brave",
        "chromium",
        "BraveSoftware/Brave-Browser",
        "Application Support/BraveSoftware/Brave-Browser",
        r"BraveSoftware\Brave-Browser",
    ),
    Browser("Firefox", "gecko", ".mozilla", "Application Support/Mozilla", "Mozilla"),
    Browser("Thunderbird", "gecko", ".mozilla", "Mozilla", "Mozilla"),
)


def manifest(folder: Path, family: Family, system: str) -> File:
    allowed = {
        "chromium": {"allowed_origins": [f"chrome-extension://{extension_id('chromium')}/"]},
        "gecko": {"allowed_extensions": [extension_id("firefox"), extension_id("thunderbird")]},
    }
    fields = {
        "name": HOST_NAME,
        "description": "Pairs the Ghostlight extension with its daemon",
        "path": str(host_script(system).path),
        "type": "stdio",
        **allowed[family],
    }
    return File(folder / f"{HOST_NAME}.json", json.dumps(fields, indent=2).encode() + b"\n")


def registration(browser: Browser, account: Account) -> list[Entry]:
    """All that this browser needs in order to find the host."""
    host = host_script(account.system)
    if account.system == "win32":
        file = manifest(host.path.parent / browser.family, browser.family, account.system)
        key = rf"Software\{browser.windows}\NativeMessagingHosts\{HOST_NAME}"
        return [host, file, RegistryValue(key, "", str(file.path))]
    if account.system == "darwin":
        folder = account.home / "Library" / browser.macos / "NativeMessagingHosts"
    elif browser.family == "gecko":
        folder = account.home / browser.linux / "native-messaging-hosts"
    else:
        folder = account.config / browser.linux / "NativeMessagingHosts"
    return [host, manifest(folder, browser.family, account.system)]


def registrations(account: Account) -> list[Entry]:
    """For every browser, installed or not: one that is installed later then works at once."""
    return list(dict.fromkeys(entry for browser in BROWSERS for entry in registration(browser, account)))


def register(account: Account) -> None:
    for entry in registrations(account):
        entry.place()


def register_chromium_profile(user_data_dir: Path, account: Account) -> None:
    """On Linux and macOS, a Chromium started with --user-data-dir looks for hosts only there."""
    host_script(account.system).place()
    manifest(user_data_dir / "NativeMessagingHosts", "chromium", account.system).place()
