import pytest

from tests.browser.harness import paragraphs
from tests.browser.pages import MIXED, RUN, expect, pause
from tests.harness import wait_until

IS_OPEN = "(root) => Boolean(root.querySelector('.card'))"
WORDS = "(root) => root.querySelector('.card:not([aria-busy]) .words')?.textContent.trim()"


@pytest.mark.parametrize("target", [".handle", ".line"])
def test_a_click_on_a_mark_explains_it(session, browser, target):
    session.scan(MIXED)
    session.click_in_overlay(target)
    card = session.card()
    assert card["verdict"] == "likely_ai"
    for phrase in ("Likely written by a language model", "human paragraphs score this high", "evidence, not proof"):
        assert phrase in card["text"]
    methods = """(root) => [...root.querySelectorAll(".method")].map((row) => [
        row.querySelector("b").textContent,
        [...row.querySelectorAll(".band, .dot")].filter((part) => part.style.left).length,
    ])"""
    assert browser.overlay(methods) == [["SPOT", 3], ["RepreGuard", 3], ["IED", 3]]
    assert browser.overlay(WORDS) == RUN[0]
    browser.click(5, 5)
    assert not browser.overlay(IS_OPEN)


def test_a_mark_opens_and_closes_by_keyboard(session, browser):
    session.scan(MIXED)
    expect(browser.marked_text, RUN)
    browser.click(5, 5)
    browser.press("Tab")
    browser.press("Enter")
    assert session.card()["verdict"] == "likely_ai"
    browser.press("Escape")
    assert not browser.overlay(IS_OPEN)
    assert browser.overlay("(root) => root.activeElement.className") == "handle"


def test_the_shortcut_goes_from_mark_to_mark_and_round_again(session, browser):
    session.scan(f'<div style="height: 3000px"></div>{MIXED}')
    for text in [*RUN, RUN[0]]:
        browser.xdotool("key", "alt+shift+m")
        expect(lambda: browser.overlay(WORDS), text)
        assert text in browser.marked_text()


def test_a_link_in_marked_text_still_works(session, browser):
    session.scan(f'<p><a href="#followed">{RUN[0]}</a></p>{paragraphs(*RUN[1:])}')
    session.click_in_overlay(".line")
    expect(lambda: browser.run("() => location.hash"), "#followed")
    assert not browser.overlay(IS_OPEN)


def test_this_is_wrong_removes_the_mark_for_good_and_stores_no_text(session, browser):
    session.scan(MIXED)
    session.click_in_overlay(".line")
    session.card()
    session.click_in_overlay(".foot button")
    expect(browser.marked_text, RUN[1:])
    stored = wait_until(lambda: browser.in_extension("() => chrome.storage.local.get()"))
    assert [len(fingerprint) for fingerprint in stored["dismissals"]["fingerprints"]] == [16]
    assert session.scan(paragraphs(*RUN))["marks"] == 2
    with browser.behind(f"{browser.origin}/pages/settings.html"):
        wait_until(lambda: "1 passage" in browser.run("() => document.body.textContent"))
        browser.run("() => document.querySelector('#restore').click()")
        wait_until(lambda: "1 passage" not in browser.run("() => document.body.textContent"))
    expect(browser.marked_text, RUN)


def test_text_that_looks_like_html_stays_text(session, browser):
    markup = "<img src=x onerror=document.title=1> <b>bold</b>"
    session.scan(paragraphs(*(f"{text} {markup}" for text in RUN)))
    session.click_in_overlay(".line")
    session.card()
    pause(browser, 100)
    assert "<b>bold</b>" in browser.overlay(WORDS)
    assert browser.overlay("(root) => root.querySelectorAll('img, .words b').length") == 0
    assert browser.run("() => document.title") == "A page"
