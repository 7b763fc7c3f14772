"""A browser with the extension, its daemon and a page server, set up as on a user's desktop."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from ghostlight import paths
from ghostlight.desktop import browsers, extension_build
from ghostlight.desktop.placement import Account
from tests.browser.drivers import Browser, Chromium, Gecko
from tests.browser.harness import PageServer, html_page, virtual_display
from tests.harness import DaemonProcess, link_surrogates, run_cli, wait_until

BROWSERS: dict[str, type[Browser]] = {"chromium": Chromium, "firefox": Gecko}
FRONT_TAB = "(await chrome.tabs.query({ active: true, currentWindow: true }))[0]"
ASK_SUMMARY = """(id) => new Promise((resolve) => {
    const port = chrome.runtime.connect({ name: `tab:${id}` });
    port.onMessage.addListener(({ summary }) => resolve(summary, port.disconnect()));
})"""
SUMMARY = f"async () => ({ASK_SUMMARY})({FRONT_TAB}.id)"
# Thunderbird's scripts run in the background, which cannot open a port to itself. So the message's tab asks.
MESSAGE_SUMMARY = f"""async () => {{
    const tabId = {FRONT_TAB}.id;
    const asked = browser.scripting.executeScript({{ target: {{ tabId }}, args: [tabId], func: {ASK_SUMMARY} }});
    return asked.then(([answer]) => answer?.result, () => null);
}}"""
POPUP = "chrome.extension.getViews({ type: 'popup' })[0]"
# Every page of the extension hears the ports that content scripts open.
RECORD = """() => {
    window.checks = [];
    window.record = (port) => {
        if (port.name !== "check") return;
        const check = { blocks: [], shown: [], open: true };
        window.checks.push(check);
        port.onDisconnect.addListener(() => (check.open = false));
        port.onMessage.addListener(({ blocks, request, visible }) => {
            check.blocks.push(...(blocks ?? []));
            Object.assign(check, request);
            if (visible) check.shown.push(visible);
        });
    };
    chrome.runtime.onConnect.addListener(window.record);
}"""
CARD = """(root) => {
    const card = root.querySelector(".card:not([aria-busy])");
    if (!card || getComputedStyle(card).opacity === "0") return null;
    const passage = card.querySelector(".passage")?.textContent;
    return { verdict: card.dataset.verdict ?? null, text: card.textContent, passage };
}"""


@dataclass
class Session:
    name: str
    browser: Browser
    daemon: DaemonProcess
    pages: PageServer

    def summary(self) -> dict[str, Any] | None:
        """What the popup would be told of the tab in front."""
        summary: dict[str, Any] | None = self.browser.in_extension(
            SUMMARY if self.name in BROWSERS else MESSAGE_SUMMARY
        )
        return summary

    def finished_scan(self) -> dict[str, Any]:
        def finished() -> dict[str, Any] | None:
            summary = self.summary()
            return summary if summary and summary["active"] and not summary["scanning"] else None

        return wait_until(finished, "the scan to finish")

    def open(self, body: str, style: str = "") -> None:
        self.browser.open(self.pages.add(html_page(body, style)))

    def scan(self, body: str, style: str = "") -> dict[str, Any]:
        self.open(body, style)
        return self.finished_scan()

    def badge(self) -> str:
        script = f"async () => chrome.action.getBadgeText({{ tabId: {FRONT_TAB}.id }})"
        return str(self.browser.in_extension(script))

    def card(self, frame: int | None = None) -> dict[str, str]:
        """The floating card, once it has its answer."""
        return dict(wait_until(lambda: self.browser.overlay(CARD, frame=frame), "the card's answer"))

    def click_in_overlay(self, selector: str) -> None:
        centre = """async (root, selector) => {
            if (root.querySelector(selector)?.closest(".card")) {
                root.querySelector(selector).scrollIntoView({ block: "nearest" });
                const view = root.ownerDocument.defaultView;
                for (const _ of Array(3)) await new Promise((resolve) => view.requestAnimationFrame(resolve));
            }
            const box = root.querySelector(selector)?.getBoundingClientRect();
            return box && [box.x + box.width / 2, box.y + box.height / 2];
        }"""
        self.browser.click(*wait_until(lambda: self.browser.overlay(centre, selector), selector))

    def open_popup(self) -> None:
        """The real one, which hangs from the toolbar."""
        if isinstance(self.browser, Gecko):
            self.browser.close_panels()
        self.browser.in_extension("() => chrome.action.openPopup()")
        wait_until(lambda: self.in_popup("(page) => page.querySelector('#detail')?.textContent"), "the popup")

    def in_popup(self, script: str, *arguments: object) -> Any:
        """Run a script on the real popup's document. None if it is closed."""
        on_page = f"(...values) => {POPUP} ? ({script})({POPUP}.document, ...values) : null"
        return self.browser.in_extension(on_page, *arguments)

    def tell_frames(self, message: dict[str, object]) -> float:
        """Send what the popup or the menu would. Returns when, in milliseconds since the epoch."""
        script = f"""async (message) => {{
            const [{{ id }}, sent] = [{FRONT_TAB}, Date.now()];
            await chrome.tabs.sendMessage(id, message).catch(() => {{}});
            return sent;
        }}"""
        return float(self.browser.in_extension(script, message))

    def check_selection(self) -> float:
        return self.tell_frames({"type": "check-selection", "onlyIfFocused": False})

    @contextmanager
    def recording(self) -> Iterator[Any]:
        """Yields a function that gives the checks asked for so far, as content scripts sent them."""
        self.browser.in_extension(RECORD)
        try:
            yield lambda: [check for check in self.browser.in_extension("() => window.checks") if "options" in check]
        finally:
            self.browser.in_extension("() => chrome.runtime.onConnect.removeListener(window.record)")


@contextmanager
def start_session(
    name: str, folder: Path, surrogate_files: Iterable[Path], driver: Callable[..., Browser] | None = None
) -> Iterator[Session]:
    """The extension finds the daemon through the native host, with no pairing step."""
    home = link_surrogates(surrogate_files, folder / "ghostlight")
    profile = folder / "profile"
    with ExitStack() as stack:
        display = stack.enter_context(virtual_display())
        with mock.patch.dict(os.environ, {"HOME": str(folder), paths.HOME_VARIABLE: str(home), "DISPLAY": display}):
            browsers.register(Account.current())
            browsers.register_chromium_profile(profile, Account.current())
            browser = (driver or BROWSERS[name])(extension_build.build(name), profile, os.environ)
        daemon = stack.enter_context(DaemonProcess(home)).start()
        stack.callback(run_cli, home, "quit")  # Also ends a daemon that the native host started.
        stack.enter_context(browser)
        if name in BROWSERS:
            with browser.in_tab(browser.find_tab(f"{browser.origin}/pages/welcome.html"), close=True):
                pass
        yield Session(name, browser, daemon, stack.enter_context(PageServer()))
