"""The tray's menu."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import get_args

from ghostlight import packs, settings
from ghostlight.desktop import autostart
from ghostlight.desktop.placement import Account
from ghostlight.desktop.tray.actions import Actions
from ghostlight.results import Sensitivity
from ghostlight.service.protocol import Status

WIDEST_LINE = 60


@dataclass(frozen=True)
class MenuFacts:
    """All that the menu shows. It is drawn again only when these change, since that closes it if it is open."""

    state: str
    detail: str | None
    pack: str
    device: str | None
    packs: tuple[str, ...]
    sensitivity: Sensitivity
    starts_at_login: bool
    pairing_code: str
    message: str | None

    @classmethod
    def gather(cls, status: Status, pairing_code: str, message: str | None) -> "MenuFacts":
        return cls(
            "ready" if status.state == "busy" else status.state,
            status.detail,
            status.pack,
            status.device,
            tuple(pack.name for pack in packs.available_packs()),
            settings.load(lambda _: None).sensitivity,  # The daemon reports damaged settings.
            autostart.is_enabled(Account.current()),
            pairing_code,
            message,
        )


def build_menu(pystray: ModuleType, facts: MenuFacts, actions: Actions) -> object:
    def labels(*texts: str | None) -> list[object]:
        lines = (line for text in texts if text for line in textwrap.wrap(text, WIDEST_LINE))
        return [pystray.MenuItem(line, None, enabled=False) for line in lines]

    def item(text: str, action: Callable[[], None], checked: bool | None = None, radio: bool = False) -> object:
        is_checked = None if checked is None else lambda _: checked
        return pystray.MenuItem(text, lambda: action(), checked=is_checked, radio=radio)

    def switch(text: str, turn: Callable[[bool], None], is_on: bool) -> object:
        return item(text, lambda: turn(not is_on), checked=is_on)

    def choices(setting: str, values: Iterable[str], chosen: str) -> list[object]:
        return [item(one, partial(actions.choose, setting, one), checked=one == chosen, radio=True) for one in values]

    pairing = pystray.Menu(*labels(facts.pairing_code), item("Copy", actions.copy_pairing_code))
    sensitivity = pystray.Menu(
        *labels("For the clipboard, files and commands.", "Each extension has its own."),
        *choices("sensitivity", get_args(Sensitivity), facts.sensitivity),
    )
    return pystray.Menu(
        *labels(f"Ghostlight: {facts.state}", facts.detail),
        *labels(f"Pack: {facts.pack}", facts.device and f"Device: {facts.device}"),
        pystray.Menu.SEPARATOR,
        switch("Pause automatic scans", actions.set_paused, facts.state == "paused"),
        item("Check the clipboard", actions.check_clipboard),
        item("Check a file…", actions.check_file),
        # Not every desktop shows notifications, so the last one stays here.
        *labels(facts.message),
        pystray.Menu.SEPARATOR,
        pystray.MenuItem("Sensitivity", sensitivity),
        pystray.MenuItem("Pack", pystray.Menu(*choices("pack", facts.packs, facts.pack))),
        switch("Start at login", actions.set_autostart, facts.starts_at_login),
        pystray.MenuItem("Pairing code", pairing),
        item("Open the log", actions.open_log),
        pystray.Menu.SEPARATOR,
        item("Quit", actions.quit),
    )
