"""Loads pystray with the best back end that this desktop has, and says what the desktop lacks."""

import importlib
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from types import ModuleType

from ghostlight.desktop import gtk
from ghostlight.errors import GhostlightError

NO_PANEL = (
    "this desktop has no tray, so the icon is not shown (GNOME needs its AppIndicator extension). "
    "`ghostlight --help` lists a command for each item of its menu"
)


def load_pystray() -> tuple[ModuleType, str | None]:
    """pystray, and the reason if its icon will have no menu."""
    if not gtk.is_needed():
        return importlib.import_module("pystray"), None
    if not gtk.has_display():
        raise GhostlightError("there is no display")
    try:
        gtk.load("Gtk", "3.0")
    except GhostlightError as error:
        return _with_backend("xorg"), f"the tray icon has no menu, because {error}"
    has_indicators = _can_load("AyatanaAppIndicator3", "0.1") or _can_load("AppIndicator3", "0.1")
    pystray = _with_backend("appindicator" if has_indicators and _session_bus() else "gtk")
    _make_notifications_optional()
    return pystray, None


def on_drawing_thread(call: Callable[[], None]) -> None:
    """AppKit ends a process that draws from any thread but the main one. pystray's other back ends take any thread."""
    if sys.platform == "darwin":
        importlib.import_module("PyObjCTools.AppHelper").callAfter(call)
    else:
        call()


def has_panel() -> bool:
    """Whether anything on this desktop shows tray icons."""
    return not gtk.is_needed() or _has_indicator_host() or _has_x11_tray()


def _with_backend(name: str) -> ModuleType:
    with gtk.variable("PYSTRAY_BACKEND", name):
        return importlib.import_module("pystray")


def _can_load(library: str, version: str) -> bool:
    try:
        gtk.load(library, version)
    except GhostlightError:
        return False
    return True


def _session_bus() -> object | None:
    with suppress(GhostlightError, RuntimeError):  # GLib's errors are RuntimeErrors.
        gio = gtk.load("Gio", "2.0")
        return gio.bus_get_sync(gio.BusType.SESSION, None)  # type: ignore[no-any-return]
    return None


def _has_indicator_host() -> bool:
    bus = _session_bus()
    if bus is None:
        return False
    gio = gtk.load("Gio", "2.0")
    name = "org.kde.StatusNotifierWatcher"
    watcher = gio.DBusProxy.new_sync(
        bus, gio.DBusProxyFlags.DO_NOT_AUTO_START, None, name, "/StatusNotifierWatcher", name
    )
    return watcher.get_name_owner() is not None


def _has_x11_tray() -> bool:
    from Xlib import display, error

    try:
        with closing(display.Display()) as screen:
            return bool(
                screen.get_selection_owner(screen.intern_atom(f"_NET_SYSTEM_TRAY_S{screen.get_default_screen()}"))
            )
    except error.DisplayError:
        return False


def _make_notifications_optional() -> None:
    """pystray's GTK icons fail to start without a session bus, and to stop without a notification service."""
    notify_dbus = importlib.import_module("pystray._util.notify_dbus")
    real_notifier = notify_dbus.Notifier

    class OptionalNotifier:
        def notify(self, title: str, message: str, icon: str) -> None:
            if _session_bus():
                with suppress(RuntimeError):
                    real_notifier().notify(title, message, icon)

        def hide(self) -> None:
            """A notification goes away by itself."""

    vars(notify_dbus)["Notifier"] = OptionalNotifier
