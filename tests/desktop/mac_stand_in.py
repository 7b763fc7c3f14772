"""Runs the daemon and pystray's real macOS back end over a stand-in for AppKit, which traps off the main thread.

It prints each tooltip, and works the menu: it pauses, and quits once the icon shows that.
"""

import os
import queue
import sys
import threading
import traceback
from types import SimpleNamespace

main_loop = queue.Queue()


class Cocoa:
    """Any class, object or method of AppKit."""

    def __init__(self, name):
        self._name = name

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return Cocoa(name)

    def __int__(self):
        return 22

    def __call__(self, *arguments):
        if threading.current_thread() is not threading.main_thread():
            traceback.print_stack()
            os._exit(133)
        match self._name:
            case "run":
                for call in iter(main_loop.get, None):
                    call()
            case "stop_":
                main_loop.put(None)
            case "setToolTip_":
                print(arguments[0], flush=True)
                main_loop.put(lambda: click("Quit" if "paused" in arguments[0] else "Pause automatic scans"))
        return Cocoa("result")


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()

    def init(self):
        NSObject.delegate = self
        return self


def click(text):
    icon = NSObject.delegate.icon
    next(item for item in icon.menu if item.text == text)(icon)


app_helper = SimpleNamespace(callAfter=main_loop.put)
signals = SimpleNamespace(signal=lambda *_: None, getsignal=lambda _: None)
sys.modules |= {
    "AppKit": Cocoa("AppKit"),
    "Foundation": SimpleNamespace(NSObject=NSObject, NSData=bytes),
    "objc": SimpleNamespace(namedSelector=lambda _: lambda method: method),
    "PyObjCTools": SimpleNamespace(AppHelper=app_helper, MachSignals=signals),
    "PyObjCTools.AppHelper": app_helper,
    "PyObjCTools.MachSignals": signals,
}

if __name__ == "__main__":
    import psutil  # noqa: F401  It must see the real system.

    from ghostlight.desktop.tray import run_with_tray
    from ghostlight.service.daemon import Daemon

    with Daemon() as daemon:
        sys.platform = "darwin"
        run_with_tray(daemon)
