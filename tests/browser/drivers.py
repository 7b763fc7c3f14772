"""Real browsers behind one interface: Chromium through Playwright, Firefox and Thunderbird through Marionette.

Neither can reach anything beyond loopback. Scripts are JavaScript functions as text, and may be async.
"""

import json
import shutil
import socket
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from marionette_driver import By, Keys
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette
from PIL import Image, ImageGrab
from playwright.sync_api import sync_playwright

from ghostlight.desktop.extension_build import extension_id
from tests.harness import PATIENCE, wait_until

HOST = "[data-ghostlight]"
HELPER_PAGE = "pages/check.html"
MARKED_TEXT = (
    (Path(__file__).parent / "marked-text.js").read_text("utf-8").partition("export default ")[2].rstrip(";\n")
)

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-gpu",
    "--test-type",  # No warning bar about these flags.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--window-position=0,0",
    "--window-size=1270,990",
]


class Browser(ABC):
    """A context manager. `env` must have the DISPLAY to open on."""

    origin: str
    """The extension's."""
    menu_place: int
    """Of our item in the context menu, counted from the bottom."""

    def __init__(self, extension: Path, profile: Path, env: Mapping[str, str]) -> None:
        self.extension, self.profile, self.env = extension, profile, dict(env)
        self._exits = ExitStack()
        self._helper: Any = None

    def __enter__(self) -> Self:
        self.profile.mkdir(parents=True, exist_ok=True)
        with self._exits:
            self._launch()
            self._exits = self._exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @abstractmethod
    def _launch(self) -> None: ...

    @abstractmethod
    def open(self, url: str) -> None: ...

    @abstractmethod
    def run(self, script: str, *arguments: object) -> Any:
        """Run a script as the page's own."""

    @abstractmethod
    def overlay(self, script: str, *arguments: object, frame: int | None = None) -> Any:
        """Run a script on the extension's closed shadow root, in the page or a same-origin frame. None without one."""

    @abstractmethod
    def click(self, x: float, y: float) -> None: ...

    @abstractmethod
    def press(self, key: str) -> None: ...

    def zoom(self, factor: float) -> None:
        """The browser's own zoom, of the tab in front. 0 resets it."""
        script = """async (factor) => {
            const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
            await chrome.tabs.setZoom(tab.id, factor);
        }"""
        self.in_extension(script, factor)

    @abstractmethod
    def screenshot(self, path: Path) -> None: ...

    @abstractmethod
    def set_dark(self, dark: bool) -> None: ...

    @abstractmethod
    def suspend_background(self) -> None: ...

    @abstractmethod
    def errors(self) -> list[str]:
        """Uncaught errors since the last call."""

    @abstractmethod
    def tabs(self) -> dict[Any, str]:
        """The address of every tab, in every window."""

    @abstractmethod
    def in_tab(self, tab: Any, close: bool = False) -> AbstractContextManager[None]:
        """Direct the other methods at another tab, without bringing it forward."""

    @abstractmethod
    def _new_tab(self) -> Any:
        """Behind the current one."""

    @contextmanager
    def behind(self, url: str) -> Iterator[None]:
        """Work in a background tab. The popup, opened so, speaks of the tab in front."""
        with self.in_tab(self._new_tab(), close=True):
            self.open(url)
            yield

    def find_tab(self, prefix: str) -> Any:
        def found() -> Any:
            return next(
                (tab for tab, url in self.tabs().items() if url.startswith(prefix) and tab != self._helper), None
            )

        return wait_until(found, f"a tab at {prefix}")

    def in_extension(self, script: str, *arguments: object) -> Any:
        """Run a script in a page of the extension, where `chrome` is its API."""
        if self._helper is None:
            self._helper = self._new_tab()
            with self.in_tab(self._helper):
                self.open(f"{self.origin}/{HELPER_PAGE}")
        with self.in_tab(self._helper):
            return self.run(script, *arguments)

    def configure(self, **settings: object) -> None:
        script = "async (changes) => (await import(`${location.origin}/shared/settings.js`)).settings.update(changes)"
        self.in_extension(script, settings)

    def pair(self, code: str) -> None:
        self.configure(pairingCode=code)

    def marked_text(self, frame: int | None = None) -> list[str]:
        """For each mark drawn (those in or near the viewport), the words that lie under it, from the top down."""
        return self.overlay(MARKED_TEXT, frame=frame) or []

    def stressed_text(self) -> str:
        """The words that stand out while a card is open."""
        return " ".join(self.overlay(MARKED_TEXT, "strong") or [])

    def xdotool(self, *arguments: object) -> str:
        """Real input, which reaches the browser's own menus and shortcuts."""
        return subprocess.check_output(["xdotool", *map(str, arguments)], env=self.env, text=True)

    def choose_from_context_menu(self, x: int, y: int) -> None:
        """Right-click a point of the page with the real mouse, and choose our item in the browser's own menu."""
        left, top = self.run("""() => [
            window.mozInnerScreenX ?? screenX + (outerWidth - innerWidth) / 2,
            window.mozInnerScreenY ?? screenY + outerHeight - innerHeight,
        ]""")
        windows = self._windows()
        self.xdotool("mousemove", round(left + x), round(top + y), "click", 3)
        wait_until(lambda: self._windows() - windows, "the context menu")
        self.xdotool("sleep", 0.3, "key", "--delay", 100, *["Up"] * self.menu_place, "Return")

    def _windows(self) -> set[str]:
        return set(self.xdotool("search", "--onlyvisible", "--name", "").split())

    def screen(self) -> Image.Image:
        """The whole display, with the browser's own menus and popups."""
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])


class Chromium(Browser):
    menu_place = 2

    def _launch(self) -> None:
        playwright = self._exits.enter_context(sync_playwright())
        self.context = playwright.chromium.launch_persistent_context(
            self.profile,
            executable_path=shutil.which("chromium"),
            headless=False,
            no_viewport=True,
            env=dict(self.env),
            ignore_default_args=["--disable-extensions"],
            args=[f"--load-extension={self.extension}", *CHROMIUM_FLAGS],
        )
        self._exits.callback(self.context.close)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.origin = f"chrome-extension://{extension_id('chromium')}"
        self.page = self.context.pages[0]
        self._errors: list[str] = []
        self._devtools: dict[Any, Any] = {}
        self.context.on("weberror", lambda error: self._errors.append(error.error.stack or error.error.message))

    def open(self, url: str) -> None:
        self.page.goto(url)

    def run(self, script: str, *arguments: object) -> Any:
        return self.page.evaluate(f"(values) => ({script})(...values)", list(arguments))

    def overlay(self, script: str, *arguments: object, frame: int | None = None) -> Any:
        with self.devtools() as send:
            document = "document" if frame is None else f"frames[{frame}].document"
            host = send("Runtime.evaluate", {"expression": f"{document}.querySelector('{HOST}')"})["result"]
            if host.get("subtype") != "node":
                return None
            [root] = send("DOM.describeNode", {"objectId": host["objectId"]})["node"]["shadowRoots"]
            call = {
                "objectId": send("DOM.resolveNode", {"backendNodeId": root["backendNodeId"]})["object"]["objectId"],
                "functionDeclaration": f"function () {{ return ({script})(this, ...{json.dumps(arguments)}); }}",
                "returnByValue": True,
                "awaitPromise": True,
            }
            answer = send("Runtime.callFunctionOn", call)
        assert "exceptionDetails" not in answer, answer["result"]
        return answer["result"].get("value")

    @contextmanager
    def devtools(self) -> Iterator[Any]:
        """One session a tab, since attaching takes longer than most questions."""
        if self.page not in self._devtools:
            self._devtools[self.page] = self.context.new_cdp_session(self.page)
        yield self._devtools[self.page].send

    def click(self, x: float, y: float) -> None:
        self.page.mouse.click(x, y)

    def press(self, key: str) -> None:
        self.page.keyboard.press(key)

    def screenshot(self, path: Path) -> None:
        self.page.screenshot(path=path)

    def set_dark(self, dark: bool) -> None:
        self.page.emulate_media(color_scheme="dark" if dark else "light")

    def suspend_background(self) -> None:
        with self.devtools() as send:
            send("ServiceWorker.enable")
            send("ServiceWorker.stopAllWorkers")

    def errors(self) -> list[str]:
        errors, self._errors[:] = list(self._errors), []
        return errors

    def tabs(self) -> dict[Any, str]:
        self.page.wait_for_timeout(1)  # Playwright hears of new tabs only while it is called.
        return {page: page.url for page in self.context.pages}

    @contextmanager
    def in_tab(self, tab: Any, close: bool = False) -> Iterator[None]:
        before, self.page = self.page, tab
        try:
            yield
        finally:
            self.page = before
            if close:
                tab.close()
                before.bring_to_front()

    def observers(self) -> int:
        """How many MutationObservers the content script has in the top frame."""
        worlds = []
        session = self.context.new_cdp_session(self.page)
        session.on("Runtime.executionContextCreated", lambda event: worlds.append(event["context"]))
        session.send("Runtime.enable")
        world = next(world["id"] for world in worlds if world["origin"] == self.origin)
        prototype = session.send("Runtime.evaluate", {"expression": "MutationObserver.prototype", "contextId": world})
        found = session.send("Runtime.queryObjects", {"prototypeObjectId": prototype["result"]["objectId"]})
        session.detach()
        return int(found["objects"]["description"].removeprefix("Array(").removesuffix(")"))

    def _new_tab(self) -> Any:
        tab = self.context.new_page()
        self.page.bring_to_front()
        return tab


class Gecko(Browser):
    menu_place = 1

    def __init__(
        self,
        extension: Path,
        profile: Path,
        env: Mapping[str, str],
        binary: str = "firefox-esr",
        prefs: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(extension, profile, env)
        self._binary, self._prefs = binary, dict(prefs or {})

    def _write_prefs(self) -> None:
        # All but loopback goes to a proxy port that we hold and never listen on.
        dead_end = self._exits.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        prefs: dict[str, object] = {
            "marionette.port": 0,
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disablePrefetch": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "services.settings.server": "data:,",
            "browser.newtabpage.enabled": False,
            "browser.ml.enable": False,
            "dom.ipc.processPrelaunch.enabled": False,
        }
        for scheme in ("http", "ssl", "socks"):
            prefs |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": dead_end.getsockname()[1]}
        lines = [
            f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in (prefs | self._prefs).items()
        ]
        (self.profile / "user.js").write_text("\n".join(lines))

    def _launch(self) -> None:
        self._write_prefs()
        port_file = self.profile / "MarionetteActivePort"
        port_file.unlink(missing_ok=True)
        command = [
            self._binary,
            "--marionette",
            "--remote-allow-system-access",
            "--no-remote",
            "--profile",
            self.profile,
        ]
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._exits.callback(process.wait)
        self._exits.callback(process.kill)
        port = wait_until(lambda: port_file.exists() and port_file.read_text().strip(), f"{self._binary} to start")
        self.marionette = Marionette("127.0.0.1", port=int(port), socket_timeout=2 * PATIENCE)
        self.marionette.start_session()
        self._exits.callback(self.marionette.delete_session, send_request=False)
        self.marionette.timeout.script = PATIENCE
        with self.marionette.using_context("chrome"):
            self.marionette.set_window_rect(x=0, y=0, width=1270, height=970)
        self.addon_id = Addons(self.marionette).install(str(self.extension), temp=True)
        hostname = self.as_browser("(id) => WebExtensionPolicy.getByID(id).mozExtensionHostname", self.addon_id)
        self.origin = f"moz-extension://{hostname}"

    def as_browser(self, script: str, *arguments: object) -> Any:
        """Run a script with the browser's own privileges."""
        with self.marionette.using_context("chrome"):
            return self.run(script, *arguments)

    def close_panels(self) -> None:
        """Firefox opens no popup while a menu or a panel of its own is showing."""
        script = """() => [...document.querySelectorAll("panel, menupopup")]
            .filter((panel) => panel.state !== "closed").map((panel) => panel.hidePopup()).length"""
        wait_until(lambda: self.as_browser(script) == 0, "the panels to close")

    def open(self, url: str) -> None:
        self.marionette.navigate(url)

    def run(self, script: str, *arguments: object) -> Any:
        return self.marionette.execute_script(f"return ({script})(...arguments);", arguments, sandbox=None)

    def overlay(self, script: str, *arguments: object, frame: int | None = None) -> Any:
        with ExitStack() as exits:
            if frame is not None:
                self.marionette.switch_to_frame(frame)
                exits.callback(self.marionette.switch_to_parent_frame)
            hosts = self.marionette.find_elements(By.CSS_SELECTOR, HOST)
            return self.run(script, hosts[0].shadow_root, *arguments) if hosts else None

    def click(self, x: float, y: float) -> None:
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y)).click().perform()
        self.marionette.actions.release()  # Or a second click would count as a double one.

    def press(self, key: str) -> None:
        code = getattr(Keys, key.upper(), key)
        self.marionette.actions.sequence("key", "keyboard").key_down(code).key_up(code).perform()

    def screenshot(self, path: Path) -> None:
        path.write_bytes(self.marionette.screenshot(format="binary", full=False))

    def set_dark(self, dark: bool) -> None:
        self.marionette.set_pref("ui.systemUsesDarkTheme", int(dark))
        wait_until(lambda: self.run("() => matchMedia('(prefers-color-scheme: dark)').matches") == dark, "the theme")

    def suspend_background(self) -> None:
        script = """(id) => WebExtensionPolicy.getByID(id).extension.terminateBackground({
            ignoreDevToolsAttached: true, disableResetIdleForTest: true })"""
        self.as_browser(script, self.addon_id)

    def errors(self) -> list[str]:
        script = """() => {
            const all = Services.console.getMessageArray().filter((entry) => entry instanceof Ci.nsIScriptError);
            Services.console.reset();
            return all.filter((entry) => !entry.flags && /^(moz-extension|http)/.test(entry.sourceName))
                .map((entry) => `${entry.errorMessage} at ${entry.sourceName}:${entry.lineNumber}`);
        }"""
        # Gecko itself notes every answer that arrives after its page has gone, and every socket that is refused.
        return [error for error in self.as_browser(script) if not error.startswith(("Promise re", "Firefox can’t"))]

    def tabs(self) -> dict[Any, str]:
        found = {}
        for handle in self.marionette.window_handles:
            with self.in_tab(handle):
                found[handle] = self.marionette.get_url()
        return found

    @contextmanager
    def in_tab(self, tab: Any, close: bool = False) -> Iterator[None]:
        before = self.marionette.current_window_handle
        self.marionette.switch_to_window(tab, focus=False)
        try:
            yield
        finally:
            if close:
                self.marionette.close()
            self.marionette.switch_to_window(before, focus=close)

    def _new_tab(self) -> Any:
        return self.marionette.open(type="tab", focus=False)["handle"]
