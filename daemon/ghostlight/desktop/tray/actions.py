"""What the tray's menu does, apart from how it is drawn."""

import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from ghostlight import settings, wording
from ghostlight.desktop import autostart, clipboard
from ghostlight.desktop.placement import Account
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options
from ghostlight.service import client, file_page, logs
from ghostlight.service.daemon import Daemon


class Actions:
    def __init__(self, daemon: Daemon, tell: Callable[[str], None]) -> None:
        self._daemon = daemon
        self._tell = tell

    def set_paused(self, paused: bool) -> None:
        self._daemon.control("pause" if paused else "resume")

    def check_clipboard(self) -> None:
        with self._failure_told():
            # GTK's clipboard must be read on the menu's thread, which must not wait for the model.
            threading.Thread(target=self._check, args=[clipboard.read()], daemon=True).start()

    def check_file(self) -> None:
        threading.Thread(target=self._open_file_page, daemon=True).start()

    def choose(self, setting: str, value: str) -> None:
        with self._failure_told():
            settings.update(**{setting: value})
            self._daemon.control("reload")

    def set_autostart(self, enabled: bool) -> None:
        with self._failure_told():
            autostart.set_enabled(Account.current(), enabled)
            self._tell(f"Ghostlight {'will' if enabled else 'will not'} start at login.")

    def copy_pairing_code(self) -> None:
        with self._failure_told():
            clipboard.write(self._daemon.pairing.code)
            self._tell("The pairing code is on the clipboard.")

    def open_log(self) -> None:
        if click.launch(str(logs.file())) != 0:
            self._tell(f"The log is {logs.file()}")

    def quit(self) -> None:
        self._daemon.control("quit")

    def _check(self, text: str) -> None:
        options = Options(scan=True, sensitivity=settings.load().sensitivity)
        with self._failure_told(), client.Client(self._daemon.pairing, "tray") as daemon:
            (outcome,) = daemon.check([Document([Block("0", text)])], options, priority="interactive")
            if isinstance(outcome, InputError):
                raise outcome
            summary = wording.summarise(outcome)
            self._tell(f"Clipboard: {summary.title}. {summary.explanation}")

    def _open_file_page(self) -> None:
        with self._failure_told():
            if not webbrowser.open(file_page.start()):
                raise GhostlightError("no browser opens. `ghostlight check FILE` needs none")

    @contextmanager
    def _failure_told(self) -> Iterator[None]:
        try:
            yield
        except GhostlightError as error:
            self._tell(f"Failed: {error}")
