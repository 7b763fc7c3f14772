"""What the tray's menu does, apart from how it is drawn."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from ghostlight import settings
from ghostlight.desktop import autostart, clipboard
from ghostlight.desktop.placement import Account
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.document import Block, Document, Reason
from ghostlight.results import Options, PassageResult
from ghostlight.service import client, logs
from ghostlight.service.daemon import Daemon

NOT_JUDGED: dict[Reason | None, str] = {
    "too_short": "it is too short",
    "language": "it is not English",
    "not_prose": "it is not prose",
}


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

    def choose_pack(self, name: str) -> None:
        with self._failure_told():
            settings.update(pack=name)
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
            self._tell(f"Clipboard: {summary(outcome.passages)}")

    @contextmanager
    def _failure_told(self) -> Iterator[None]:
        try:
            yield
        except GhostlightError as error:
            self._tell(f"Failed: {error}")


def summary(results: Sequence[PassageResult]) -> str:
    checked = [result for result in results if result.verdict != "not_checked"]
    if not checked:
        reason = results[0].reason if results else None
        return f"not checked, because {NOT_JUDGED.get(reason, 'it has no words')}."
    for verdict, words in (("likely_ai", "likely AI"), ("possibly_ai", "possibly AI")):
        if count := sum(result.verdict == verdict for result in checked):
            where = f" in {count} of {len(checked)} passages" if len(checked) > 1 else ""
            return f"{words}{where}. That is evidence, not proof."
    return "no sign of a language model."
