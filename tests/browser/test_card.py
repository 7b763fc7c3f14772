import re
import threading

import pytest
from msgspec.structs import replace

from tests.browser.harness import paragraphs
from tests.browser.pages import CLICK, IS_OPEN, MIXED, RUN, TEXT, expect, in_one_browser, select
from tests.browser.scripted_daemon import scripted_daemon, with_sentences
from tests.harness import PATIENCE, wait_until

TEXTS = "(root, selector) => [...root.querySelectorAll(selector)].map((element) => element.textContent)"
FOCUSED = "(root) => root.activeElement?.className"


def test_a_click_on_a_mark_or_its_ghost_explains_it(session, browser):
    session.scan(MIXED)
    for target in (".handle", ".line"):
        session.click_in_overlay(target)
        card = session.card()
        assert (card["verdict"], card["passage"]) == ("likely_ai", RUN[0])
        for phrase in ("Likely written by a language model", "score this high", "evidence, not proof"):
            assert phrase in card["text"]
        methods = """(root) => [...root.querySelectorAll(".method")].map((row) => [
            row.querySelector("b").textContent,
            [...row.querySelectorAll(".band, .dot")].filter((part) => part.style.left).length,
            row.querySelector(".about").checkVisibility(),
        ])"""
        assert browser.overlay(methods) == [["SPOT", 3, True], ["RepreGuard", 3, True], ["IED", 3, True]]
        assert browser.overlay(TEXTS, ".words")[0].strip() == RUN[0]
        browser.click(5, 5)
        assert not browser.overlay(IS_OPEN)


def test_the_verdict_and_its_sentences_come_first_and_the_methods_later(session, browser):
    sentences = [f"🎉 This is sentence number {number} of the paragraph." for number in range(5)]
    methods_due = threading.Event()

    def answer(check):
        [passages] = with_sentences(check)
        yield [replace(passage, scores=None) for passage in passages]
        methods_due.wait(PATIENCE)
        yield passages

    browser.configure(automatic=False)
    session.open(paragraphs(" ".join(sentences)))
    wait_until(session.summary, "the content script")
    with scripted_daemon(session, answer):
        select(browser, "p")
        session.check_selection()
        try:
            expect(lambda: browser.overlay(TEXTS, "h2, .explanation"), ["A chosen title", "A chosen explanation."])
            assert browser.overlay(TEXTS, ".sentences h3") == [
                "3 of its 5 sentences read strongly like a language model."
            ]
            assert browser.overlay(TEXTS, ".sentence") == sentences
            shades = """(root) => [...root.querySelectorAll(".sentence")]
                .map((sentence) => getComputedStyle(sentence).backgroundColor)"""
            opacities = [float(re.search(r"([\d.]+)\)", shade)[1]) for shade in browser.overlay(shades)]
            assert sorted(range(5), key=opacities.__getitem__) == [1, 3, 2, 4, 0]
            assert browser.overlay(TEXTS, "mark") == [sentences[0], sentences[4]]
            expect(browser.stressed_text, f"{sentences[0]} {sentences[4]}")
        finally:
            methods_due.set()
        assert "RepreGuard" in session.card()["text"]
    browser.press("Escape")
    expect(browser.stressed_text, "")


def test_tab_reaches_every_ghost_of_a_long_page_and_its_handlers_take_no_key(session, browser):
    gap = '<div style="height: 2500px"></div>'
    greedy = """<script>
        document.addEventListener("keydown", (event) => event.key === "Tab" || event.preventDefault(), true);
    </script>"""
    session.scan(f"{gap}{gap.join(map(paragraphs, RUN))}{gap}<a href='#'>The last link</a>{greedy}")
    expect(lambda: len(browser.overlay(TEXTS, ".handle") or []), 2)
    browser.click(5, 5)
    browser.run("() => document.querySelector('a').focus()")
    for text in RUN:
        browser.press("Tab")
        expect(browser.marked_text, [text])
    browser.press("Enter")
    assert session.card()["passage"] == RUN[2]
    browser.press("Tab")
    assert browser.overlay(FOCUSED) == "icon-button close"
    browser.press("Enter")
    assert not browser.overlay(IS_OPEN)
    assert browser.overlay(FOCUSED) == "handle"


def test_the_shortcut_goes_from_mark_to_mark_and_round_again(session, browser):
    session.scan(f'<div style="height: 3000px"></div>{MIXED}')
    for text in [*RUN, RUN[0]]:
        browser.xdotool("key", "alt+shift+m")
        expect(lambda: session.card()["passage"], text)
        assert text in browser.marked_text()


@in_one_browser
def test_a_link_in_marked_text_still_works(session, browser):
    session.scan(f'<p><a href="#followed">{RUN[0]}</a></p>{paragraphs(*RUN[1:])}')
    session.click_in_overlay(".line")
    expect(lambda: browser.run("() => location.hash"), "#followed")
    assert not browser.overlay(IS_OPEN)


def test_this_is_wrong_can_be_undone_outlasts_a_timestamp_and_stores_no_text(session, browser):
    def marked():
        return [text.partition(" – ")[0] for text in browser.marked_text()]

    def posted(when):
        return paragraphs(*(f"{text} – {when}" for text in RUN))

    session.scan(posted("5 mins ago"))
    session.click_in_overlay(".line")
    session.card()
    for label, left in [("Undo", RUN[1:]), ("This is wrong", RUN), ("Undo", RUN[1:])]:
        session.click_in_overlay(".foot button")
        expect(marked, left)
        assert browser.overlay(TEXTS, ".foot button") == [label]
    [entry] = browser.in_extension("() => chrome.storage.local.get()")["dismissals"]["passages"]
    assert all(re.fullmatch("[0-9a-f]{16}", fingerprint) for fingerprint in entry)

    assert session.scan(posted("yesterday"))["marks"] == 2
    with browser.behind(f"{browser.origin}/pages/settings.html"):
        wait_until(lambda: "1 passage" in browser.run(TEXT, "#dismissed"))
        browser.run(CLICK, "#restore")
        wait_until(lambda: "1 passage" not in browser.run(TEXT, "#dismissed"))
    expect(marked, RUN)


@in_one_browser
def test_a_dismissal_stored_by_the_first_release_stays_in_force_beside_a_new_one(session, browser):
    store = """async (text) => {
        const { fingerprint } = await import(`${location.origin}/shared/fingerprint.js`);
        await chrome.storage.local.set({ dismissals: { version: 1, fingerprints: [fingerprint(text)] } });
    }"""
    browser.in_extension(store, RUN[0])
    assert session.scan(MIXED)["marks"] == 2
    session.click_in_overlay(".line")
    session.card()
    session.click_in_overlay(".foot button")
    expect(browser.marked_text, RUN[2:])


@in_one_browser
@pytest.mark.parametrize(
    "change",
    ["document.querySelectorAll('p').forEach((p) => (p.firstChild.data = 'Another article.'))", "scrollTo(0, 2000)"],
    ids=["replaced", "scrolled"],
)
def test_the_card_outlasts_a_new_rendering_and_closes_when_its_text_goes(session, browser, change):
    session.scan(f"<main>{MIXED}</main>", "main { height: 4000px }")
    session.click_in_overlay(".line")
    session.card()
    top = "(root) => root.querySelector('.card').getBoundingClientRect().top"
    before = browser.overlay(top)
    browser.run("() => { const main = document.querySelector('main'); main.innerHTML += ''; scrollBy(0, 150); }")
    # Not by the whole scroll, since a tall card begins pressed against the window's edge.
    expect(lambda: before - 150 <= browser.overlay(top) < before - 50, True)
    browser.run(f"() => void {change}")
    expect(lambda: browser.overlay(IS_OPEN), False)


@in_one_browser
def test_text_that_looks_like_html_stays_text(session, browser):
    markup = "<img src=x onerror=document.title=1> <b>bold</b>"
    session.scan(paragraphs(*(f"{text} {markup}" for text in RUN)))
    select(browser, "p", "p:last-of-type")
    session.check_selection()
    assert markup in session.card()["passage"]
    assert browser.overlay("(root) => root.querySelectorAll('img, :is(.words, .passage) b').length") == 0
