import json
import select
import socket
from contextlib import suppress
from functools import partial

import pytest

from tests.browser.pages import NODE_MODULES, expect, needs_node_modules
from tests.browser.session import CARD, start_session
from tests.browser.test_toolbar import AXE
from tests.harness import run_cli, wait_until
from tests.mail_clients.dovecot import Mailbox
from tests.mail_clients.letters import (
    ATTRIBUTION,
    GENERATED_MAIL,
    HTML_REPLY,
    OTHER_GENERATED_MAIL,
    PLAIN_REPLY,
    are_marks_of,
    letter,
)
from tests.mail_clients.thunderbird import Thunderbird
from tests.mails import as_html, wrapped
from tests.samples import HUMAN_MAIL

SEEN = "\\Seen"
SUBJECTS = "#suspects b"
QUIET = ("", "Ghostlight: suspect messages")
HTML_DRAFT = f'{as_html(GENERATED_MAIL)}<blockquote type="cite">{as_html(HUMAN_MAIL)}</blockquote>'
ONE_NEW = ("1", "Ghostlight: 1 new suspect message")


@pytest.fixture(scope="module")
def _running(tmp_path_factory, surrogate_files, imap_port):
    driver = partial(Thunderbird, Mailbox(imap_port, "thunderbird"))
    with start_session("thunderbird", tmp_path_factory.mktemp("thunderbird"), surrogate_files, driver) as running:
        running.browser.receive(letter("The first", "It makes Thunderbird log in."), flags=SEEN)
        yield running


@pytest.fixture
def session(_running):
    _running.browser.show_folder()
    yield _running
    _running.browser.show_folder()
    _running.browser.in_extension("() => browser.storage.local.clear()")
    assert _running.browser.errors() == []


@pytest.fixture
def thunderbird(session):
    return session.browser


def stored(thunderbird):
    return thunderbird.in_extension("() => browser.storage.local.get()")


def arrive(thunderbird, *messages, folder="INBOX"):
    """Deliver new mail, and wait until the add-on has dealt with it."""
    thunderbird.in_extension("() => browser.storage.local.remove('arrivals')")
    thunderbird.receive(*messages, folder=folder)
    wait_until(lambda: stored(thunderbird).get("arrivals", {}).get("waiting") == [], "the new mail to be scanned")


def listed(thunderbird):
    thunderbird.open_page("suspects")
    wait_until(lambda: "Looking" not in thunderbird.texts("#summary")[0], "the list")
    return thunderbird.texts(SUBJECTS)


def wait_for_marks(thunderbird):
    wait_until(lambda: are_marks_of(thunderbird.marked_text(), GENERATED_MAIL), "marks on the generated words")


def test_new_mail_is_reported_unopened_and_marked_when_opened(session, thunderbird):
    generated, human = letter("A partnership", wrapped(GENERATED_MAIL)), letter("Condolences", wrapped(HUMAN_MAIL))
    thunderbird.suspend_background()
    thunderbird.receive(human, generated)
    expect(lambda: thunderbird.button("toolbar"), ONE_NEW)

    thunderbird.button("toolbar", press=True)
    expect(lambda: thunderbird.texts(SUBJECTS), ["A partnership"])
    thunderbird.click_on(SUBJECTS)
    wait_for_marks(thunderbird)
    marks = session.finished_scan()["marks"]
    expect(lambda: thunderbird.button("message")[0], str(marks))

    thunderbird.read(human)
    summary = session.finished_scan()
    assert summary["judged"] and not summary["marks"]
    assert thunderbird.marked_text() == []
    expect(lambda: thunderbird.button("message"), ("", "Ghostlight: Nothing marked"))
    expect(lambda: thunderbird.button("toolbar"), QUIET)

    assert thunderbird.mailbox.flags(generated) == thunderbird.mailbox.flags(human) == set()
    kept = json.dumps(stored(thunderbird))
    assert not any(words in kept for words in ("partnership", "Sam", "sam@", GENERATED_MAIL.split("\n\n")[1][:20]))


@pytest.mark.parametrize(
    ("body", "content"),
    [
        (as_html(GENERATED_MAIL), {"subtype": "html", "cte": "base64"}),
        (wrapped(GENERATED_MAIL, line_end=" \n"), {"cte": "quoted-printable", "params": {"format": "flowed"}}),
    ],
    ids=["html", "flowed"],
)
def test_each_form_of_a_message_is_reported_and_marked(thunderbird, body, content):
    message = letter("With an attachment", body, **content)
    message.add_attachment(bytes(2_000_000), "application", "pdf", filename="figures.pdf")
    arrive(thunderbird, message)
    expect(lambda: thunderbird.button("toolbar"), ONE_NEW)
    thunderbird.suspend_background()
    thunderbird.read(message)
    wait_for_marks(thunderbird)
    expect(lambda: thunderbird.button("toolbar"), QUIET)


def test_what_the_sender_did_not_write_is_not_marked(session, thunderbird):
    forward = letter("Forwarded", HUMAN_MAIL)
    forward.add_attachment(letter("Inside", GENERATED_MAIL), disposition="inline")
    preview = f'<div style="display: none">{as_html(GENERATED_MAIL)}</div>{as_html(HUMAN_MAIL)}'
    messages = [
        letter("Plain reply", PLAIN_REPLY),
        letter("HTML reply", HTML_REPLY, subtype="html"),
        letter("Hidden preview", preview, subtype="html"),
        forward,
    ]
    arrive(thunderbird, *messages)
    assert thunderbird.button("toolbar") == QUIET
    for message in messages:
        thunderbird.read(message)
        summary = session.finished_scan()
        assert (summary["judged"], summary["marks"]) == (1, 0), message["Subject"]


def test_a_quote_is_checked_by_right_click(session, thunderbird):
    message = letter("Right-click", f"<blockquote>{as_html(OTHER_GENERATED_MAIL)}</blockquote>", subtype="html")
    thunderbird.receive(message, flags=SEEN)
    thunderbird.read(message)
    assert session.finished_scan()["judged"] == 0
    thunderbird.run("() => window.getSelection().selectAllChildren(document.body)", sandbox="system")
    thunderbird.click_on("blockquote p:nth-child(2)", button=3)
    thunderbird.choose_from_menu("Check with Ghostlight")
    card = session.card()
    assert card["verdict"] in ("likely_ai", "possibly_ai")
    assert "RepreGuard" in card["text"]


def test_the_popup_says_that_a_forwarded_part_was_left_out_and_checks_it(session, thunderbird):
    message = letter("Is this AI?", f"Is this AI?\n\n{ATTRIBUTION}\n{wrapped(OTHER_GENERATED_MAIL, prefix='> ')}")
    thunderbird.receive(message, flags=SEEN)
    thunderbird.read(message)
    assert session.finished_scan()["judged"] == 0
    thunderbird.button("message", press=True)
    wait_until(lambda: "words quoted or forwarded" in "".join(thunderbird.texts("#left-out")), "what was left out")
    thunderbird.click_on("#quoted")
    card = session.card()
    assert card["verdict"] in ("likely_ai", "possibly_ai")
    assert "Is this AI?" not in card["text"]


@pytest.mark.parametrize("is_plain", [True, False], ids=["plain", "html"])
def test_a_draft_is_checked_on_request_without_its_quote_and_is_left_as_it_was(thunderbird, is_plain):
    body = {"isPlainText": True, "plainTextBody": PLAIN_REPLY} if is_plain else {"body": HTML_DRAFT}
    tab = thunderbird.in_extension("async (body) => (await messenger.compose.beginNew(body)).id", body)
    details = partial(thunderbird.in_extension, "(tab) => messenger.compose.getComposeDetails(tab)", tab)
    try:
        before = details()
        thunderbird.check_draft()
        card = wait_until(lambda: thunderbird.run(f"() => ({CARD})(document)"), "the draft's card")
        assert card["verdict"] == ("no_sign" if is_plain else "likely_ai")
        assert "words quoted or forwarded" in card["text"]
        assert details() == before
    finally:
        thunderbird.in_extension("(tab) => browser.tabs.remove(tab)", tab)


def dismiss_every_mark(session):
    wait_for_marks(session.browser)
    for left in reversed(range(session.finished_scan()["marks"])):
        session.browser.xdotool("key", "alt+shift+j")
        wait_until(lambda: "This is wrong" in session.card()["text"], "the next mark's card")
        session.click_in_overlay(".foot button")
        expect(lambda: session.finished_scan()["marks"], left)


def choose_folder(thunderbird, name):
    choose = """(name) => {
        [...document.querySelectorAll("option")].find(({ text }) => text.endsWith(name)).selected = true;
    }"""
    thunderbird.run(choose, name)


def scan_folder(thunderbird, name):
    thunderbird.open_page("suspects")
    choose_folder(thunderbird, name)
    thunderbird.click_on("#start")


def test_this_is_wrong_takes_a_message_off_the_list_for_good(session, thunderbird):
    message = letter("Wrongly marked", GENERATED_MAIL)
    arrive(thunderbird, message, folder="Disputed")
    thunderbird.read(message, "Disputed")
    dismiss_every_mark(session)
    expect(lambda: listed(thunderbird), [])
    scan_folder(thunderbird, "Disputed")
    expect(lambda: thunderbird.texts("#outcome"), ["Finished: 1 of 1 message, 0 suspect."])
    assert thunderbird.texts(SUBJECTS) == []


def test_a_folder_is_scanned_from_its_menu_and_loads_nothing_remote(thunderbird):
    with socket.create_server(("127.0.0.1", 0)) as tracker:
        pixel = f"http://127.0.0.1:{tracker.getsockname()[1]}/pixel"
        tracked = f'<link rel="stylesheet" href="{pixel}"><img src="{pixel}">{as_html(GENERATED_MAIL)}'
        encrypted = letter("Encrypted", b"\x30\x80", maintype="application", subtype="pkcs7-mime")
        subject = f'<img src="{pixel}">'
        messages = [letter(subject, tracked, subtype="html"), letter("Human", HUMAN_MAIL), encrypted]
        thunderbird.receive(*messages, folder="Older", flags=SEEN)
        thunderbird.show_folder("Older")
        row = """() => {
            const { left, top } = pane.document.querySelector("#folderTree li.selected").getBoundingClientRect();
            return [pane.mozInnerScreenX + left + 80, pane.mozInnerScreenY + top + 10].map(Math.round);
        }"""
        thunderbird.xdotool("mousemove", *thunderbird.as_browser(row), "click", 3)
        thunderbird.choose_from_menu("Scan with Ghostlight")
        outcome = "Finished: 3 of 3 messages, 1 suspect, 1 encrypted or unreadable."
        expect(lambda: thunderbird.texts("#outcome"), [outcome])
        expect(lambda: thunderbird.texts(SUBJECTS), [subject])
        assert select.select([tracker], [], [], 0)[0] == []
    assert [thunderbird.mailbox.flags(message, "Older") for message in messages] == [{SEEN}] * 3


def test_a_folder_scan_waits_for_a_paused_daemon_and_can_be_cancelled(session, thunderbird):
    thunderbird.receive(letter("One", GENERATED_MAIL), letter("Two", HUMAN_MAIL), folder="Slow", flags=SEEN)
    run_cli(session.daemon.home, "pause")
    try:
        scan_folder(thunderbird, "Slow")
        expect(lambda: thunderbird.texts("#outcome"), ["Scanning: 0 of 2 messages, 0 suspect."])
        thunderbird.click_on("#cancel")
        expect(lambda: thunderbird.texts("#outcome"), ["Cancelled: 0 of 2 messages, 0 suspect."])
        thunderbird.click_on("#start")
        expect(lambda: thunderbird.texts("#outcome"), ["Scanning: 0 of 2 messages, 0 suspect."])
    finally:
        run_cli(session.daemon.home, "resume")
    expect(lambda: thunderbird.texts("#outcome"), ["Finished: 2 of 2 messages, 1 suspect."])


def test_mail_that_arrives_while_the_daemon_is_down_is_scanned_when_it_returns(session, thunderbird):
    earlier = letter("Earlier", HUMAN_MAIL)
    thunderbird.receive(earlier, flags=SEEN)
    run_cli(session.daemon.home, "quit")
    session.daemon.process.wait()
    try:
        thunderbird.receive(letter("While down", GENERATED_MAIL))
        expect(lambda: thunderbird.button("toolbar"), ("off", "Ghostlight: Offline, 1 message waiting"))
        thunderbird.read(earlier)
        expect(lambda: thunderbird.button("message"), ("off", "Ghostlight: Offline. Not read yet"))
        thunderbird.show_folder()
    finally:
        session.daemon.start()
    hasten = """async () => {
        for (const { name } of await browser.alarms.getAll()) browser.alarms.create(name, { when: Date.now() + 2000 });
    }"""
    thunderbird.in_extension(hasten)
    thunderbird.suspend_background()
    expect(lambda: thunderbird.button("toolbar"), ONE_NEW)


def test_exempt_mail_is_not_scanned(session, thunderbird):
    first = letter("Before", GENERATED_MAIL, sender="Ad Agency <Ads@example.com>")
    thunderbird.receive(first, flags=SEEN)
    thunderbird.read(first)
    wait_for_marks(thunderbird)
    thunderbird.button("message", press=True)
    sender, folder, account = (f"#switches label:nth-child({place}) input" for place in (1, 2, 3))
    for switch in (account, folder):
        thunderbird.click_on(switch)
        expect(lambda: thunderbird.button("message")[0], "–")
        thunderbird.click_on(switch)
        wait_until(lambda: thunderbird.button("message")[0].isdigit(), "the marks to return")
    # The popup changes as the marks return, and a click in that moment can miss.
    for _ in range(3):
        thunderbird.click_on(sender)
        with suppress(TimeoutError):
            wait_until(lambda: not session.summary()["active"], timeout=15)
            break
    expect(lambda: session.summary()["active"], False)
    thunderbird.xdotool("key", "Escape")

    arrive(thunderbird, letter("After", GENERATED_MAIL, sender="ads@example.com"))
    assert thunderbird.button("toolbar") == QUIET
    assert listed(thunderbird) == []

    thunderbird.open_page("settings")
    thunderbird.click_on("#exempt button")
    expect(lambda: thunderbird.texts("#exempt li"), [])
    assert listed(thunderbird) == ["Before"]


def test_an_exempt_folder_stays_exempt_under_a_new_name(thunderbird):
    thunderbird.receive(letter("Filler", "It makes the folder."), folder="Private", flags=SEEN)
    thunderbird.open_page("settings")
    choose_folder(thunderbird, "Private")
    thunderbird.click_on("#add-place button")
    expect(lambda: thunderbird.texts("#exempt span"), ["reader@example.org › Private"])
    scan_folder(thunderbird, "Private")
    expect(lambda: thunderbird.texts("#outcome"), ["Finished: 1 of 1 message, 0 suspect, 1 exempt."])
    thunderbird.as_browser("() => folder('Private').rename('Persönlich', null)")
    wait_until(lambda: stored(thunderbird)["exemptions"]["places"][0]["path"] != "/Private", "the new name")
    thunderbird.open_page("settings")
    expect(lambda: thunderbird.texts("#exempt span"), ["reader@example.org › Persönlich"])
    scan_folder(thunderbird, "Persönlich")
    # To Thunderbird it is a new folder, which it has never opened.
    wait_until(lambda: "open the folder once" in thunderbird.texts("#outcome")[0], "the advice")


def test_a_suspect_stays_listed_when_it_is_moved(thunderbird):
    message = letter("Moved", GENERATED_MAIL)
    thunderbird.receive(letter("Filler", "It makes the folder."), folder="Kept", flags=SEEN)
    arrive(thunderbird, message)
    move = """(id) => MailServices.copy.copyMessages(
        folder("INBOX"), [header("INBOX", id)], folder("Kept"), true, null, null, false)"""
    thunderbird.as_browser(move, message["Message-ID"])
    thunderbird.show_folder("Kept")
    wait_until(lambda: thunderbird.as_browser("(id) => Boolean(header('Kept', id))", message["Message-ID"]))
    assert listed(thunderbird) == ["Moved"]
    assert thunderbird.texts("#suspects .note")[1].startswith("Kept")
    thunderbird.click_on(SUBJECTS)
    wait_for_marks(thunderbird)


def test_tags_reach_the_server_only_once_asked_for(session, thunderbird):
    can_change = "() => browser.permissions.contains({ permissions: ['messagesUpdate'] })"
    assert not thunderbird.in_extension(can_change)
    thunderbird.open_page("settings")
    thunderbird.click_on("#tags")
    expect(lambda: thunderbird.in_extension(can_change), True)

    generated, human = letter("Tagged", GENERATED_MAIL), letter("Untagged", HUMAN_MAIL)
    thunderbird.receive(human, generated, flags="$label1")
    expect(lambda: thunderbird.mailbox.flags(generated), {"$label1", "ghostlight"})
    thunderbird.read(generated)
    dismiss_every_mark(session)
    expect(lambda: thunderbird.mailbox.flags(generated), {"$label1"})
    assert thunderbird.mailbox.flags(human) == {"$label1"}

    thunderbird.open_page("settings")
    thunderbird.click_on("#tags")
    expect(lambda: thunderbird.in_extension(can_change), False)


@needs_node_modules
def test_axe_finds_no_serious_fault_in_the_pages(thunderbird):
    axe = (NODE_MODULES / "axe-core" / "axe.min.js").read_text("utf-8")

    def faults():
        return thunderbird.run(f"() => {{ {axe}\nreturn ({AXE})(); }}")

    message = letter("Listed", GENERATED_MAIL)
    arrive(thunderbird, message)
    assert listed(thunderbird) == ["Listed"]
    assert faults() == []
    thunderbird.open_page("settings")
    assert faults() == []
    thunderbird.read(message)
    thunderbird.button("message", press=True)
    wait_until(lambda: thunderbird.texts("#switches label"), "the popup")
    assert faults() == []
