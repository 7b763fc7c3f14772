import json
import signal
import socket
import threading
import time
from contextlib import contextmanager

import pytest
from websockets.sync.server import serve

from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import MIXED, RUN, TEXT, expect, expect_text, in_one_browser, popup, select
from tests.browser.plain_chromium import plain_chromium
from tests.harness import run_cli, wait_until
from tests.samples import HUMAN

SUSPENDED_AFTER = 33
"""Seconds. Both browsers suspend a background that has been idle for 30."""
# Read from outside, since a call from the extension's own pages would wake it.
FIREFOX_BADGE = """(id) => {
    const { extension } = WebExtensionPolicy.getByID(id);
    const { action } = extension.apiManager.global.browserActionFor(extension);
    return action.getProperty(gBrowser.selectedTab, "badgeText");
}"""
STATE = "() => document.querySelector('#daemon').dataset.state"
ADVICE = "() => document.querySelector('#daemon').textContent"
APPEND = "(markup) => document.body.insertAdjacentHTML('beforeend', markup)"
ENTER_CODE = """(code) => {
    document.querySelector("#code").value = code;
    document.querySelector("#pairing").requestSubmit();
}"""


@contextmanager
def settings_page(browser):
    with browser.behind(f"{browser.origin}/pages/settings.html"):
        wait_until(lambda: browser.run(STATE))
        yield


@contextmanager
def without_native_host(session):
    host = session.daemon.home / "bin"
    moved = host.rename(host.with_name("away"))
    try:
        yield
    finally:
        moved.rename(host)


def test_scanning_goes_on_after_the_background_was_suspended(session, browser):
    session.scan(paragraphs(*RUN))
    browser.suspend_background()
    browser.run(APPEND, paragraphs(*RUN))
    expect(session.badge, "6")


def test_the_badge_and_the_card_follow_a_daemon_that_is_quit_and_started(session, browser):
    session.scan(MIXED)
    expect(session.badge, "3")
    run_cli(session.daemon.home, "quit")
    try:
        expect(session.badge, "off")
        session.open(MIXED)
        with settings_page(browser):
            expect(lambda: browser.run("() => document.querySelector('#daemon button')?.textContent"), "Start")
            assert browser.run(STATE) == "offline"
        select(browser, "p")
        session.check_selection()
        assert "Could not check" in session.card()["text"]
    finally:
        session.daemon.restart()
    expect(browser.marked_text, RUN)
    expect(session.badge, "3")
    session.click_in_overlay(".failure button")
    expect(lambda: session.card()["verdict"], "no_sign")


@pytest.mark.only_in("firefox")
def test_an_idle_badge_follows_the_daemon_in_both_browsers(session, browser, tmp_path):
    """Marionette lets Firefox suspend the background, and this Chromium has no debugger. They share the long wait."""
    address = session.pages.add(html_page(MIXED))
    session.scan(paragraphs(*HUMAN[:2]))
    with plain_chromium(session.daemon.home, tmp_path, address) as badge_colour:
        expect(badge_colour, "purple")
        time.sleep(SUSPENDED_AFTER)
        run_cli(session.daemon.home, "quit")
        try:
            expect(badge_colour, "grey")
            expect(lambda: browser.as_browser(FIREFOX_BADGE, browser.addon_id), "off")
        finally:
            session.daemon.restart()
        expect(badge_colour, "purple")
        expect(lambda: browser.as_browser(FIREFOX_BADGE, browser.addon_id), "")


@in_one_browser
def test_a_killed_daemon_is_started_again_when_there_is_text_to_read(session, browser):
    session.scan(MIXED)
    session.daemon.kill()
    try:
        expect(session.badge, "off")
        session.open(MIXED)
        expect(browser.marked_text, RUN)
    finally:
        browser.open("about:blank")
        run_cli(session.daemon.home, "quit")
        session.daemon.start()


@in_one_browser
def test_a_frozen_daemon_shows_as_offline(session, browser):
    with settings_page(browser):
        expect(lambda: browser.run(STATE), "ready")
        session.daemon.process.send_signal(signal.SIGSTOP)
        try:
            wait_until(lambda: "not answering" in browser.run(ADVICE))
        finally:
            session.daemon.process.send_signal(signal.SIGCONT)
        expect(lambda: browser.run(STATE), "ready")


@in_one_browser
def test_a_paused_daemon_says_so_and_scans_resume_with_it(session, browser):
    with session.daemon.connect() as client:
        client.control("pause")
        try:
            session.open(MIXED)
            expect(session.badge, "off")
            with popup(browser):
                wait_until(lambda: "ghostlight resume" in browser.run(ADVICE))
                expect_text(browser, "#headline", "Not read yet")
            assert browser.marked_text() == []
        finally:
            client.control("resume")
    expect(browser.marked_text, RUN)


@in_one_browser
def test_an_impostor_gets_no_text(session, browser):
    received = []

    def impostor(connection):
        for frame in connection:
            received.append(json.loads(frame)["type"])
            connection.send(json.dumps({"type": "challenge", "protocol": 1, "nonce": "0" * 32, "proof": "0" * 64}))
            connection.send(json.dumps({"type": "status", "state": "ready", "methods": {}}))

    with serve(impostor, "127.0.0.1", 0) as server, without_native_host(session):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.pair(f"{server.socket.getsockname()[1]}-{session.daemon.pairing.secret}")
        with settings_page(browser):
            wait_until(lambda: "could not prove" in browser.run(ADVICE))
        session.open(MIXED)
        tries = len(received)
        wait_until(lambda: len(received) > tries, "another try")
    assert set(received) == {"hello"}


def test_only_the_true_pairing_code_is_saved_and_it_connects(session, browser):
    pairing = session.daemon.pairing
    with socket.socket() as unanswered, without_native_host(session):
        unanswered.bind(("127.0.0.1", 0))
        with settings_page(browser):
            for code, answer in [
                ("not a code", "not a pairing code"),
                (f"{pairing.code[:-1]}?", "That code is wrong. Copy"),
                (f"{unanswered.getsockname()[1]}-{pairing.secret}", "That code is wrong, or"),
            ]:
                browser.run(ENTER_CODE, code)
                wait_until(lambda answer=answer: answer in browser.run(TEXT, "#pairing-note"), answer)
            assert browser.run("() => chrome.storage.local.get()") == {}
            browser.run(ENTER_CODE, pairing.code)
            expect_text(browser, "#pairing-note", "Paired.")
            browser.run(ENTER_CODE, "")
            wait_until(lambda: "ghostlight setup" in browser.run(ADVICE))
            browser.run(ENTER_CODE, pairing.code)
            expect(lambda: browser.run(STATE) in ("ready", "busy"), True)
        assert session.scan(MIXED)["marks"] == 3
