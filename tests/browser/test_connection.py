import json
import signal
import threading
from contextlib import contextmanager

from websockets.sync.server import serve

from tests.browser.harness import paragraphs
from tests.browser.pages import MIXED, RUN, expect, select
from tests.harness import run_cli, wait_until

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


def test_a_stopped_daemon_shows_as_offline_and_scans_resume_with_it(session, browser):
    session.scan(MIXED)
    run_cli(session.daemon.home, "quit")
    expect(lambda: browser.in_extension("() => chrome.action.getBadgeText({})"), "off")
    session.open(MIXED)
    select(browser, "p")
    session.check_selection()
    assert "Could not check" in session.card()["text"]
    with settings_page(browser):
        expect(lambda: browser.run("() => document.querySelector('#daemon button')?.textContent"), "Start")
        assert browser.run(STATE) == "offline"
    browser.click(5, 5)
    session.daemon.restart()
    expect(browser.marked_text, RUN)


def test_a_killed_daemon_is_started_again_unaided(session, browser):
    session.scan(MIXED)
    session.daemon.kill()
    try:
        session.open(MIXED)
        expect(browser.marked_text, RUN)
    finally:
        browser.open("about:blank")
        run_cli(session.daemon.home, "quit")
        session.daemon.start()


def test_a_frozen_daemon_shows_as_offline(session, browser):
    with settings_page(browser):
        expect(lambda: browser.run(STATE), "ready")
        session.daemon.process.send_signal(signal.SIGSTOP)
        try:
            wait_until(lambda: "not answering" in browser.run(ADVICE))
        finally:
            session.daemon.process.send_signal(signal.SIGCONT)
        expect(lambda: browser.run(STATE), "ready")


def test_a_paused_daemon_says_so_and_scans_resume_with_it(session, browser):
    with session.daemon.connect() as client:
        client.control("pause")
        try:
            session.open(MIXED)
            with settings_page(browser):
                wait_until(lambda: "ghostlight resume" in browser.run(ADVICE))
            assert browser.marked_text() == []
        finally:
            client.control("resume")
    expect(browser.marked_text, RUN)


def test_an_impostor_gets_no_text_and_the_true_pairing_code_connects(session, browser):
    received = []

    def impostor(socket):
        for frame in socket:
            received.append(json.loads(frame)["type"])
            socket.send(json.dumps({"type": "challenge", "protocol": 1, "nonce": "0" * 32, "proof": "0" * 64}))
            socket.send(json.dumps({"type": "status", "state": "ready", "methods": {}}))

    with serve(impostor, "127.0.0.1", 0) as server, without_native_host(session):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with settings_page(browser):
            browser.run(ENTER_CODE, "not a code")
            assert "not a pairing code" in browser.run("() => document.querySelector('#pairing-note').textContent")
            browser.run(ENTER_CODE, f"{server.socket.getsockname()[1]}-{session.daemon.pairing.secret}")
            wait_until(lambda: "could not prove" in browser.run(ADVICE))
        session.open(MIXED)
        with settings_page(browser):
            browser.run(ENTER_CODE, "")
            wait_until(lambda: "ghostlight setup" in browser.run(ADVICE))
            browser.run(ENTER_CODE, session.daemon.pairing.code)
            expect(lambda: browser.run(STATE) in ("ready", "busy"), True)
        expect(browser.marked_text, RUN)
    assert set(received) == {"hello"}
