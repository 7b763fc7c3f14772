from contextlib import contextmanager
from html import escape
from textwrap import wrap

import pytest

from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import MIXED, RUN, TEXT, expect, in_one_browser, select
from tests.browser.session import CARD
from tests.harness import wait_until
from tests.samples import HUMAN

GERMAN = (
    "Der alte Gärtner ging jeden Morgen sehr früh durch den Park, um nach den jungen Bäumen zu sehen, die er im "
    "Herbst gepflanzt hatte. Manchmal blieb er lange stehen und sprach mit den Leuten, die ihre Hunde ausführten, "
    "über das Wetter und über die Preise auf dem Markt, die schon wieder gestiegen waren."
)
TEXT_AREA = (600, 250, 800, 330)


def one_page_pdf(text):
    lines = "".join(f"({line}) ' " for line in wrap(text, 70))
    stream = f"BT /F 14 Tf 20 TL 60 760 Td {lines}ET"
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length {len(stream)}>> stream
{stream}
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF"""


@contextmanager
def own_window(browser):
    """Yields the card in the extension's own window."""
    with browser.in_tab(browser.find_tab(f"{browser.origin}/pages/check.html#"), close=True):
        yield wait_until(lambda: browser.run(f"() => ({CARD})(document)"), "the window's card")


def test_the_real_context_menu_checks_a_selection(session, browser):
    session.scan(MIXED)
    select(browser, "p")
    browser.choose_from_context_menu(200, 35)
    card = session.card()
    assert card["verdict"] == "no_sign"
    assert all(name in card["text"] for name in ("SPOT", "RepreGuard", "IED", "No sign"))
    assert "This is wrong" not in card["text"]


def test_a_selection_in_the_pdf_viewer_opens_in_our_own_window(session, browser):
    browser.open(session.pages.add(one_page_pdf(RUN[0]), {"Content-Type": "application/pdf"}))

    def shows(is_wanted):
        """No script reaches the viewer, so this goes by the colours where the text lies."""
        return sum(count for count, colour in browser.screen().crop(TEXT_AREA).getcolors(16_000) if is_wanted(*colour))

    # Selecting again and again would leave the menu without our item, should it open between two selections.
    wait_until(lambda: shows(lambda *parts: max(parts) < 30) > 100 and shows(lambda *parts: min(parts) > 250) > 5000)
    browser.xdotool("mousemove", 700, 700, "click", 1, "sleep", 0.3, "key", "ctrl+a")
    wait_until(lambda: shows(lambda red, _, blue: blue > red + 30) > 2000, "the PDF's text to be selected")
    browser.choose_from_context_menu(700, 190)
    with own_window(browser) as card:
        assert "SPOT" in card["text"]
        assert card["passage"].replace("’", "'").split() == RUN[0].split()  # Its font has only the curly one.


def test_the_popup_offers_to_check_an_open_pdf(session, browser):
    browser.open(session.pages.add(one_page_pdf(RUN[0]), {"Content-Type": "application/pdf"}, name="my%20essay.pdf"))
    expect(session.badge, "–")
    before = set(browser.tabs())
    session.open_popup()
    wait_until(lambda: session.in_popup("(page) => !page.querySelector('#pdf').hidden"), "the offer")
    session.in_popup("(page) => page.querySelector('#pdf').click()")
    [tab] = wait_until(lambda: [tab for tab, url in browser.tabs().items() if tab not in before and "http" in url])
    # Firefox's viewer lets no script reach the file, so there the page waits for it.
    expected = ["my essay.pdf", RUN[0][-30:]] if session.name == "chromium" else ["Drop files"]
    with browser.in_tab(tab, close=True):
        wait_until(lambda: all(part in browser.run(TEXT, "body") for part in expected), "the page for files")


def test_the_shortcut_checks_the_selection_of_the_frame_with_the_focus(session, browser):
    session.scan(f'<iframe width="900" height="650" src="{session.pages.add(html_page(MIXED))}"></iframe><p>Outside')
    select(browser, "p")
    browser.click(70, 30)
    browser.run("() => frames[0].getSelection().selectAllChildren(frames[0].document.querySelectorAll('p')[1])")
    browser.xdotool("key", "alt+shift+g")
    assert session.card(frame=0)["verdict"] == "likely_ai"
    assert browser.overlay(CARD) is None


@in_one_browser
def test_a_frame_too_small_for_the_card_uses_our_own_window(session, browser):
    session.scan(f'<iframe height="100" srcdoc="{escape(paragraphs(HUMAN[0]))}"></iframe>')
    browser.click(100, 60)
    browser.run("() => frames[0].getSelection().selectAllChildren(frames[0].document.body)")
    browser.xdotool("key", "alt+shift+g")
    with own_window(browser) as card:
        assert card["verdict"] == "no_sign"


@in_one_browser
def test_a_selection_lists_each_paragraph_and_this_is_wrong_takes_only_the_one_shown(session, browser):
    session.scan(MIXED)
    select(browser, "p", "p:nth-of-type(3)")
    session.check_selection()
    card = session.card()
    assert (card["verdict"], card["passage"]) == ("likely_ai", RUN[0])
    assert "3 passages, 2 suspect" in card["text"]
    rows = "(root) => [...root.querySelectorAll('.jumps button')].map((it) => [it.dataset.verdict, it.lastChild.data])"
    expected = [["no_sign", HUMAN[0][:90]], ["likely_ai", RUN[0][:90]], ["likely_ai", RUN[1][:90]]]
    assert browser.overlay(rows) == expected

    session.click_in_overlay(".jumps li:nth-child(1) button")
    card = session.card()
    assert (card["verdict"], card["passage"]) == ("no_sign", HUMAN[0])
    assert "This is wrong" not in card["text"]
    session.click_in_overlay(".jumps li:nth-child(3) button")
    session.click_in_overlay(".foot button")
    expect(browser.marked_text, [RUN[0], RUN[2]])


@in_one_browser
def test_part_of_a_marked_paragraph_goes_with_its_context_and_keeps_the_verdict(session, browser):
    session.scan(f"<p>🎉🎉 {RUN[0]}</p>{paragraphs(*RUN[1:])}")
    start = RUN[0].index(". ") + 2
    script = """(at) => {
        const node = document.querySelector("p").firstChild;
        getSelection().setBaseAndExtent(node, at, node, node.length);
    }"""
    browser.run(script, start + len("🎉🎉 ".encode("utf-16-le")) // 2)
    with session.recording() as checks:
        session.check_selection()
        assert session.card()["verdict"] == "likely_ai"
        assert len(checks()[-1]["blocks"]) == 3
    assert session.card()["passage"] == RUN[0][start:]


def test_a_selection_inside_a_shadow_root_is_checked(session, browser):
    session.scan(f'<div><template shadowrootmode="open">{MIXED}</template></div>')
    browser.run("() => getSelection().selectAllChildren(document.querySelector('div').shadowRoot.children[2])")
    session.check_selection()
    assert session.card()["verdict"] == "likely_ai"
    assert session.card()["passage"] == RUN[1]


@pytest.mark.parametrize("box", ["<textarea id=box>{}</textarea>", "<div id=box contenteditable>{}</div>"])
def test_a_draft_is_checked_on_request_and_left_as_it_was(session, browser, box):
    session.scan(box.format(RUN[0]))
    before = browser.run("() => document.body.innerHTML")
    browser.run("() => { const box = document.querySelector('#box'); box.focus(); document.execCommand('selectAll'); }")
    session.check_selection()
    assert session.card()["passage"] == RUN[0]
    assert browser.run("() => document.body.innerHTML") == before


@in_one_browser
@pytest.mark.parametrize(
    ("text", "why"), [("Only a few words.", "too short"), (GERMAN, "English")], ids=["short", "German"]
)
def test_a_selection_that_cannot_be_judged_says_why(session, browser, text, why):
    session.scan(paragraphs(text, *HUMAN[:2]))
    select(browser, "p")
    session.check_selection()
    card = session.card()
    assert card["verdict"] == "not_checked"
    assert why in card["text"]
    assert "SPOT" not in card["text"]
    assert "This is wrong" not in card["text"]
