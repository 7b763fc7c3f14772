"""The tray, under a real X server and panel, worked with the mouse and the keyboard."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from queue import Queue
from types import SimpleNamespace

import pytest
from PIL import ImageGrab

from ghostlight import settings
from ghostlight.desktop import autostart, clipboard, gtk
from ghostlight.desktop.placement import Account
from ghostlight.desktop.tray.actions import Actions
from ghostlight.desktop.tray.backend import NO_PANEL
from ghostlight.desktop.tray.pictures import picture
from ghostlight.errors import GhostlightError
from ghostlight.service import instance
from ghostlight.wording import TITLES
from tests.harness import PATIENCE, run_cli, wait_until
from tests.samples import GENERATED, HUMAN

PANEL = 40
# The items that can be chosen, from the top.
PAUSE, CLIPBOARD, FILE, SENSITIVITY, PACK, LOGIN, PAIRING, LOG, QUIT = range(9)


class Screen:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True)

    def icon_has(self, colour):
        panel = ImageGrab.grab((0, 0, PANEL, PANEL), xdisplay=self.display)
        return colour in {found for _, found in panel.getcolors(PANEL * PANEL)}

    def menu_is_open(self):
        below_icon = ImageGrab.grab((PANEL, 2 * PANEL, 2 * PANEL, 3 * PANEL), xdisplay=self.display)
        return below_icon.convert("L").getextrema()[1] > 200

    def choose(self, item, *keys):
        self.xdotool("mousemove", PANEL // 2, PANEL // 2, "click", 3)
        wait_until(self.menu_is_open, "the menu")
        self.xdotool("key", "--delay", 100, "Home", *["Down"] * item, *keys, "Return")
        wait_until(lambda: not self.menu_is_open(), "the menu to close")


@pytest.fixture
def screen(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    try:
        gtk.load("GLib", "2.0")
    except GhostlightError as error:
        pytest.skip(str(error))
    os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)  # Loading set it, and the daemon must decide for itself.
    return Screen(display)


@pytest.fixture
def panel(screen):
    command = ["trayer", "--edge", "top", "--align", "left", "--widthtype", "request", "--height", str(PANEL)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as trayer:
        yield
        trayer.terminate()


def colour_of(state):
    return picture(state).getpixel((8, 16))[:3]


def test_the_icon_follows_the_daemon_and_its_menu_works(screen, panel, private_daemon, tmp_path):
    opened = tmp_path / "opened"
    private_daemon.start(tray=True, BROWSER=f"sh -c 'echo $0 >{opened}' %s")
    wait_until(lambda: screen.icon_has(colour_of("ready")), "the icon")

    screen.choose(PAUSE)
    wait_until(lambda: screen.icon_has(colour_of("paused")), "the paused icon")
    assert private_daemon.status().state == "paused"

    screen.choose(PAIRING, "Right")
    paste = ["xclip", "-o", "-selection", "clipboard"]
    wait_until(lambda: subprocess.run(paste, capture_output=True, text=True).stdout == private_daemon.pairing.code)

    screen.choose(FILE)
    assert wait_until(lambda: opened.exists() and opened.read_text()).startswith("http://127.0.0.1:")

    screen.choose(SENSITIVITY, "Right")
    wait_until(lambda: settings.read().sensitivity == "cautious")

    screen.choose(LOGIN)
    wait_until(lambda: autostart.is_enabled(Account.current()))

    screen.choose(QUIT)
    assert private_daemon.process.wait(PATIENCE) == 0
    assert instance.QUIT.is_set()
    assert not (Path.home() / ".dbus").exists(), "it must launch no session bus of its own"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_daemon_cleanly_under_its_icon(number, screen, panel, private_daemon):
    private_daemon.start(tray=True)
    wait_until(lambda: screen.icon_has(colour_of("ready")), "the icon")
    private_daemon.process.send_signal(number)
    assert private_daemon.process.wait(PATIENCE) == 0
    assert not instance.QUIT.is_set()


def test_on_macos_only_the_main_thread_touches_appkit():
    settings.update(pack="absent")  # The daemon then needs no model.
    run = subprocess.run(
        [sys.executable, Path(__file__).with_name("mac_stand_in.py")], capture_output=True, text=True, timeout=PATIENCE
    )
    assert run.returncode == 0, run.stderr
    assert "Ghostlight: paused" in run.stdout
    assert instance.QUIT.is_set()


def notice_of(daemon):
    (notice,) = wait_until(lambda: daemon.status().notices, "a notice")
    assert daemon.status().state == "ready"
    assert daemon.stop() == 0
    return notice


def test_without_a_display_it_serves_on_and_says_why(private_daemon):
    assert notice_of(private_daemon.start(tray=True)) == "no tray icon: there is no display"


def test_without_a_panel_it_serves_on_and_says_why(screen, private_daemon):
    assert notice_of(private_daemon.start(tray=True)) == NO_PANEL


def test_without_gtk_the_icon_shows_and_the_notice_names_the_package(screen, private_daemon, tmp_path, request):
    (tmp_path / "gi.py").write_text("raise ImportError")
    private_daemon.start(ready=False, tray=True, PYTHONPATH=str(tmp_path))
    request.getfixturevalue("panel")  # After the daemon, as it can be at login.
    wait_until(lambda: screen.icon_has(colour_of("ready")), "the icon")
    assert "python3-gi" in notice_of(private_daemon)


def test_the_states_look_different_even_without_colour():
    states = ("loading", "ready", "busy", "paused", "failed")
    assert len({picture(state).convert("L").resize((16, 16)).tobytes() for state in states}) == len(states)


@pytest.mark.parametrize("programs", [None, "/nowhere"], ids=["xclip", "gtk"])
def test_the_clipboard_command_checks_what_was_copied(programs, screen, daemon, monkeypatch):
    subprocess.run(["xclip", "-selection", "clipboard"], input=HUMAN[0], text=True, stdout=subprocess.DEVNULL)
    if programs:
        monkeypatch.setenv("PATH", programs)
    (passage,) = json.loads(run_cli(daemon.home, "clipboard", "--json").stdout)["passages"]
    assert passage["text"] == HUMAN[0]


def test_with_no_display_the_clipboard_command_says_so(cli):
    assert cli("clipboard").stderr == "Error: cannot reach the clipboard: there is no display\n"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("\n\n".join(GENERATED), f"Clipboard: {TITLES['likely_ai']}. "),
        ("Hello.", f"Clipboard: {TITLES['not_checked']}. Left out"),
    ],
    ids=["generated", "short"],
)
def test_the_menu_tells_the_verdict_on_the_clipboard(text, answer, daemon, monkeypatch):
    monkeypatch.setattr(clipboard, "read", lambda: text)
    told = Queue()
    Actions(SimpleNamespace(pairing=daemon.pairing), told.put).check_clipboard()
    assert told.get(timeout=PATIENCE).startswith(answer)
