"""Runs the daemon beside its icon, and keeps the icon in step with it."""

import signal
import socket
import sys
import threading
from functools import partial
from types import ModuleType
from typing import Any

from ghostlight.desktop.tray import backend
from ghostlight.desktop.tray.actions import Actions
from ghostlight.desktop.tray.menu import MenuFacts, build_menu
from ghostlight.desktop.tray.pictures import picture
from ghostlight.service.daemon import Daemon
from ghostlight.service.protocol import State

# Scans flip the state many times a second.
REDRAW_SECONDS = 0.5
# At login the panel may come up after us.
PANEL_SECONDS = 10
CLOSE_SECONDS = 3
LONGEST_NOTIFICATION = 250  # Windows takes 256 characters.


def run_with_tray(daemon: Daemon) -> None:
    """Call on the main thread. Whatever goes wrong with the icon, the daemon serves on and says why."""
    tray = Tray(daemon)
    if sys.platform == "darwin":
        _run_with_icon_on_main_thread(daemon, tray)
        return
    showing = threading.Thread(target=tray.show, name="tray", daemon=True)
    showing.start()
    try:
        daemon.run()
    finally:
        tray.close()
        showing.join(CLOSE_SECONDS)


def _run_with_icon_on_main_thread(daemon: Daemon, tray: "Tray") -> None:
    """macOS draws only from the main thread, where Python's signal handlers then get no turn."""

    def serve() -> None:
        try:
            daemon.run()
        finally:
            tray.close()

    def stop_on_signal() -> None:
        while signals.recv(1)[0] not in (signal.SIGINT, signal.SIGTERM):
            continue
        daemon.stop()

    signals, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    threading.Thread(target=stop_on_signal, daemon=True).start()
    serving = threading.Thread(target=serve, name="daemon")
    serving.start()
    tray.show()
    serving.join()


class Tray:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._icon: Any = None
        self._message: str | None = None
        self._shown_state: State | None = None
        self._shown_facts: MenuFacts | None = None
        self._changed = threading.Event()
        self._closed = threading.Event()
        daemon.subscribe(lambda _: self._changed.set())

    def show(self) -> None:
        """Blocks until `close`, unless no icon can be shown."""
        try:
            pystray, no_menu = backend.load_pystray()
            if no_menu:
                self._daemon.add_notice(no_menu)
            self._icon = pystray.Icon("ghostlight", picture("loading"), "Ghostlight")
            self._icon.run(lambda _: self._follow_daemon(pystray))
        except Exception as error:
            self._give_up(error)

    def close(self) -> None:
        self._closed.set()
        self._changed.set()

    def _wait_for_panel(self) -> None:
        """Without GTK, an icon that is shown before its panel exists never appears."""
        for _ in range(round(PANEL_SECONDS / REDRAW_SECONDS)):
            if backend.has_panel() or self._closed.wait(REDRAW_SECONDS):
                return
        self._daemon.add_notice(backend.NO_PANEL)

    def _follow_daemon(self, pystray: ModuleType) -> None:
        try:
            self._wait_for_panel()
            while not self._closed.is_set():
                status = self._daemon.status()
                facts = MenuFacts.gather(status, self._daemon.pairing.code, self._message)
                backend.on_drawing_thread(partial(self._draw, pystray, status.state, facts))
                self._closed.wait(REDRAW_SECONDS)
                self._changed.wait()
                self._changed.clear()
        except Exception as error:
            self._give_up(error)
        finally:
            backend.on_drawing_thread(self._icon.stop)

    def _draw(self, pystray: ModuleType, state: State, facts: MenuFacts) -> None:
        try:
            if facts != self._shown_facts:
                self._icon.menu = build_menu(pystray, facts, Actions(self._daemon, self._tell))
            if state != self._shown_state:
                self._icon.icon = picture(state)
                self._icon.title = f"Ghostlight: {state}"
            self._icon.visible = True
            self._shown_state, self._shown_facts = state, facts
        except Exception as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        """Each back end has errors of its own, so any is taken."""
        self._daemon.add_notice(f"no tray icon: {error}")
        self.close()

    def _tell(self, message: str) -> None:
        self._message = message
        self._changed.set()
        if self._icon.HAS_NOTIFICATION:
            self._icon.notify(message[:LONGEST_NOTIFICATION], "Ghostlight")
