"""Real Roundcube, and a fixture of each other webmail, answered by interception under the provider's address."""

import re
from html import escape
from pathlib import Path
from string import Template

import pytest

from ghostlight import paths
from tests.browser.harness import paragraphs
from tests.browser.session import start_session
from tests.harness import wait_until
from tests.mail_clients.dovecot import PASSWORD, Mailbox
from tests.mail_clients.letters import (
    GENERATED_MAIL,
    HTML_REPLY,
    OTHER_GENERATED_MAIL,
    PLAIN_REPLY,
    are_marks_of,
    letter,
)
from tests.mail_clients.roundcube import roundcube
from tests.mails import as_html, wrapped
from tests.samples import GENERATED, HUMAN_MAIL

ADDRESSES = {
    "fastmail": "https://app.fastmail.com/mail/Inbox/",
    "gmail": "https://mail.google.com/mail/u/0/",
    "outlook": "https://outlook.live.com/mail/0/",
    "proton": "https://mail.proton.me/u/0/inbox",
    "roundcube": "https://webmail.example.org/?_task=mail",
    "yahoo": "https://mail.yahoo.com/d/folders/1",
}
FIXTURES = Path(__file__).parent / "webmail"
ADAPTERS = paths.bundled("extension") / "content" / "webmail"
PREVIEWS, DRAFT = GENERATED[:3], GENERATED[3:6]
CONTENT = {
    "generated": as_html(GENERATED_MAIL),
    "plain_generated": escape(wrapped(GENERATED_MAIL)),
    "reply": HTML_REPLY,
    "plain_reply": escape(PLAIN_REPLY),
    "quoted": as_html(OTHER_GENERATED_MAIL),
    "previews": paragraphs(*PREVIEWS),
    "draft": paragraphs(*DRAFT),
}
MESSAGE_MARKUP = "ii gt|UniqueMessageBody|msg-body|message-view-body|v-Message-body|proton-root|messagebody"
# Marks are drawn only near the viewport, so all must fit in it.
SMALL = "<style>body, pre { font: 9px/1.2 sans-serif; margin: 4px 40px }</style>"


@pytest.fixture(scope="module")
def session(tmp_path_factory, surrogate_files):
    with start_session("chromium", tmp_path_factory.mktemp("webmail"), surrogate_files) as running:
        yield running
        assert running.browser.errors() == []


def fixture_page(name, **changes):
    return Template((FIXTURES / f"{name}.html").read_text("utf-8")).substitute(CONTENT | changes) + SMALL


def visit(session, address, page):
    session.browser.page.route(address, lambda route: route.fulfill(body=page, content_type="text/html"), times=1)
    session.browser.open(address)


def marks_in_all_frames(browser):
    frames = [None, *range(browser.run("() => frames.length"))]
    return [mark for frame in frames for mark in browser.marked_text(frame)]


def wait_for_marks(session):
    """Once the scan is over, the generated mail alone is marked."""

    def settled():
        return not session.finished_scan()["scanning"] and marks_in_all_frames(session.browser)

    wait_until(settled, "marks")
    wait_until(lambda: are_marks_of(settled() or [], GENERATED_MAIL), "marks on the generated mail alone")


def sent_text(checks):
    return " ".join(block["text"] for check in checks for block in check["blocks"])


@pytest.mark.parametrize("name", ADDRESSES)
def test_each_message_is_judged_apart_and_neither_inbox_nor_draft_is_touched(session, name):
    with session.recording() as checks:
        visit(session, ADDRESSES[name], fixture_page(name))
        wait_for_marks(session)
        mails = {sent_text([check]) for check in checks() if check["document"]["kind"] == "mail"}
        assert len(mails) == (1 if name == "roundcube" else 2)
        assert not any(text in sent_text(checks()) for text in [*PREVIEWS, *DRAFT])
    draft = session.browser.run("() => document.querySelector('[contenteditable]').innerHTML")
    assert re.sub("</?div.*?>", "", draft) == CONTENT["draft"].replace("&#x27;", "'").replace("&quot;", '"')


@pytest.mark.parametrize("name", ADDRESSES)
def test_changed_markup_falls_back_to_the_page_scan_less_the_inbox(session, name):
    page = fixture_page(name, reply="", plain_reply="", quoted="", plain_generated=as_html(GENERATED_MAIL))
    changed = re.sub(MESSAGE_MARKUP, "x", page)
    with session.recording() as checks:
        visit(session, ADDRESSES[name], changed.replace("<pre", "<div").replace("</pre", "</div"))
        wait_for_marks(session)
        assert {check["document"]["kind"] for check in checks()} == {"page"}
        assert not any(text in sent_text(checks()) for text in [*PREVIEWS, *DRAFT])


def test_an_unknown_webmail_is_scanned_as_a_page(session):
    with session.recording() as checks:
        visit(session, "https://mail.google.com.example.org/", fixture_page("gmail", reply="", previews=""))
        wait_for_marks(session)
        assert {check["document"]["kind"] for check in checks()} == {"page"}


def test_each_adapter_has_a_fixture_and_a_row_in_the_docs():
    names = {file.stem for file in ADAPTERS.iterdir()} - {"index", "message-scope"}
    assert names == set(ADDRESSES) == {file.stem for file in FIXTURES.iterdir()}
    manual = (Path(__file__).parents[2] / "docs" / "mail.md").read_text("utf-8").lower()
    assert [name for name in names if f"\n| {name}" not in manual] == []


def test_real_roundcube(session, imap_port, tmp_path):
    mailbox, page = Mailbox(imap_port, "roundcube"), session.browser.page
    generated = [letter("Plain", wrapped(GENERATED_MAIL)), letter("Rich", as_html(GENERATED_MAIL), subtype="html")]
    replies = [letter("Re: one", PLAIN_REPLY), letter("Re: two", HTML_REPLY, subtype="html")]
    replies.append(letter("With a file", HUMAN_MAIL))
    replies[-1].add_attachment(OTHER_GENERATED_MAIL, disposition="inline", filename="notes.txt")
    for message in generated + replies:
        mailbox.deliver(message)
    saved = letter("Saved", wrapped(OTHER_GENERATED_MAIL))
    mailbox.deliver(saved, "Drafts")

    def read(message):
        page.locator("#messagelist").get_by_text(message["Subject"]).click()
        page.frame_locator("#messagecontframe").get_by_role("heading", name=message["Subject"]).wait_for()

    with roundcube(tmp_path, imap_port) as address:
        page.goto(address)
        page.fill("#rcmloginuser", mailbox.user)
        page.fill("#rcmloginpwd", PASSWORD)
        page.click("#rcmloginsubmit")
        for message in replies:
            read(message)
            wait_until(lambda: session.finished_scan()["judged"], "the reply to be judged")
            summary = session.finished_scan()
            assert (summary["judged"], summary["marks"]) == (1, 0)
        for message in generated:
            read(message)
            wait_for_marks(session)

        with session.recording() as checks:
            page.click("#toolbar-menu .reply")
            page.wait_for_url("**_action=compose**")
            draft = page.input_value("#composebody")
            assert session.finished_scan()["marks"] == 0
            assert page.input_value("#composebody") == draft
            assert GENERATED_MAIL.split("\n\n")[1][:30] in draft
            assert GENERATED_MAIL.split("\n\n")[1][:30] not in sent_text(checks())

            page.goto(f"{address}?_task=mail&_mbox=Drafts")
            read(saved)
            page.frame_locator("#messagecontframe").get_by_text("This is a draft message").wait_for()
            assert session.finished_scan()["marks"] == 0
            assert OTHER_GENERATED_MAIL.split("\n\n")[1][:30] not in sent_text(checks())
        page.goto("about:blank")
    # Roundcube itself marks what is read.
    assert all(mailbox.flags(message) <= {"\\Seen"} for message in generated + replies)
