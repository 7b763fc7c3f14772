"""The tray's menu."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from ghostlight import packs
from ghostlight.desktop import autostart
from ghostlight.desktop.placement import Account
from ghostlight.desktop.tray.actions import Actions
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

    def pack_item(name: str) -> object:
        return item(name, lambda: actions.choose_pack(name), checked=name == facts.pack, radio=True)

    pairing = pystray.Menu(*labels(facts.pairing_code), item("Copy", actions.copy_pairing_code))
    return pystray.Menu(
        *labels(f"Ghostlight: {facts.state}", facts.detail),
        *labels(f"Model: {facts.pack}", facts.device and f"Device: {facts.device}"),
        pystray.Menu.SEPARATOR,
        switch("Pause automatic scans", actions.set_paused, facts.state == "paused"),
        item("Check the clipboard", actions.check_clipboard),
        # Not every desktop shows notifications, so the last one stays here.
        *labels(facts.message),
        pystray.Menu.SEPARATOR,
        pystray.MenuItem("Pack", pystray.Menu(*map(pack_item, facts.packs))),
        switch("Start at login", actions.set_autostart, facts.starts_at_login),
        pystray.MenuItem("Pairing code", pairing),
        item("Open the log", actions.open_log),
        pystray.Menu.SEPARATOR,
        item("Quit", actions.quit),
    )
