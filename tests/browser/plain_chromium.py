"""Chromium with no debugger, which would keep the service worker awake. Only its screen can be read."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager
from unittest import mock

from PIL import ImageGrab

from ghostlight import paths
from ghostlight.desktop import browsers, extension_build
from ghostlight.desktop.placement import Account
from tests.browser.drivers import CHROMIUM_FLAGS
from tests.browser.harness import QUIET, virtual_display

BADGE_COLOURS = {(0x62, 0x46, 0xC9): "purple", (0x68, 0x65, 0x7A): "grey"}
TOOLBAR_END = (900, 30, 1280, 130)


@contextmanager
def plain_chromium(home, folder, address):
    """Yields a function that names the colour of the badge: purple for a count, and grey for any other sign."""
    profile = folder / "profile"
    (profile / "Default").mkdir(parents=True)
    pinned = {"extensions": {"pinned_extensions": [extension_build.extension_id("chromium")]}}
    (profile / "Default" / "Preferences").write_text(json.dumps(pinned))
    with (
        virtual_display() as display,
        mock.patch.dict(os.environ, {paths.HOME_VARIABLE: str(home), "DISPLAY": display}),
    ):
        browsers.register_chromium_profile(profile, Account.current())
        flags = [f"--user-data-dir={profile}", f"--load-extension={extension_build.build('chromium')}"]
        command = ["chromium", *flags, *CHROMIUM_FLAGS, "--no-sandbox", "--no-first-run", address]

        def badge_colour():
            colours = ImageGrab.grab(TOOLBAR_END, xdisplay=display).getcolors(1 << 16)
            found = sorted((count, BADGE_COLOURS[colour]) for count, colour in colours if colour in BADGE_COLOURS)
            return found[-1][1] if found and found[-1][0] > 30 else None

        with subprocess.Popen(command, start_new_session=True, **QUIET) as process:
            try:
                yield badge_colour
            finally:
                os.killpg(process.pid, signal.SIGKILL)
