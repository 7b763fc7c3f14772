import pytest

from tests.browser.harness import paragraphs
from tests.browser.pages import MIXED, RUN, expect, in_one_browser, pause
from tests.samples import HUMAN

LINE_COUNT = "(root) => root.querySelectorAll('.line').length"


def test_marks_land_on_the_right_words_after_emoji(session, browser):
    before = "👩‍👩‍👧‍👦 🎉 𝒜 " * 8 + HUMAN[0]
    texts = [f"🎉 {text} 🎉" for text in RUN]
    session.scan(f"<div>{'<br><br>'.join([before, *texts, HUMAN[1]])}</div>")
    browser.run("() => document.querySelector('div').prepend('Half of a pair: \\ud83d. ')")
    expect(lambda: [text.strip("🎉 ") for text in browser.marked_text()], RUN)
    assert session.finished_scan()["problem"] is None


def test_marks_stay_on_their_text_through_scrolling_resizing_and_zoom(session, browser):
    session.scan(f'<div style="height: 2500px"></div>{MIXED}')
    for change in [
        "scrollTo(0, 2450)",
        "document.body.style.width = '480px'",
        "document.querySelector('div').style.height = '2537px'",
        "document.documentElement.style.zoom = 1.1",
    ]:
        browser.run(f"() => {{ {change}; }}")
        expect(browser.marked_text, RUN)
    browser.zoom(0.8)
    expect(browser.marked_text, RUN)
    browser.zoom(0)


@in_one_browser
def test_among_hundreds_of_marks_those_in_view_are_drawn(session, browser):
    texts = "\n\n".join([*RUN * 50, *HUMAN[:5], *RUN[::-1]])
    assert session.scan(f'<div style="white-space: pre-wrap">{texts}</div>')["marks"] == 153
    browser.run("() => scrollTo(0, 1e6)")
    expect(lambda: browser.marked_text()[-3:], RUN[::-1])
    assert browser.overlay("(root) => root.querySelectorAll('.mark').length") < 12


def test_marks_follow_a_scrolling_pane_and_stay_inside_it(session, browser):
    pane = f'<div id="pane" style="height: 330px; overflow: auto"><p style="height: 340px"></p>{paragraphs(*RUN)}</div>'
    session.scan(pane, "body { font-size: 11px }")
    assert browser.marked_text() == []
    assert browser.run("() => document.documentElement.scrollHeight <= innerHeight")
    browser.run("() => document.querySelector('#pane').scrollBy(0, 2000)")
    expect(browser.marked_text, RUN)


def test_marks_do_not_show_through_what_covers_the_text(session, browser):
    session.scan(f"{MIXED}<dialog style='width: 90vw; height: 90vh'></dialog>")
    expect(browser.marked_text, RUN)
    browser.run("() => document.querySelector('dialog').showModal()")
    expect(lambda: browser.overlay(LINE_COUNT), 0)
    browser.run("() => document.querySelector('dialog').close()")
    expect(browser.marked_text, RUN)


def test_text_in_a_modal_dialog_is_marked_and_its_card_works(session, browser):
    session.open(f"<dialog>{paragraphs(*RUN)}</dialog><script>document.querySelector('dialog').showModal()</script>")
    session.click_in_overlay(".line")
    session.card()
    session.click_in_overlay(".foot button")
    expect(browser.marked_text, RUN[1:])


def test_the_page_cannot_tell_what_was_marked(session, browser):
    spy = """<script>
        window.seen = [];
        new MutationObserver((records) => seen.push(...records)).observe(document,
            { subtree: true, childList: true, attributes: true, characterData: true });
    </script>"""
    probe = """() => {
        const host = document.querySelector("[data-ghostlight]");
        const hits = [];
        for (let y = 0; y < innerHeight; y += 6) hits.push(...[44, 200].map((x) => document.elementFromPoint(x, y)));
        const changed = seen.flatMap((it) => (it.type === "childList" ? [...it.addedNodes] : it.target));
        return {
            host: host?.outerHTML, root: host?.shadowRoot, size: host?.getBoundingClientRect().height,
            highlights: CSS.highlights.size, hit: hits.includes(host), found: window.find("Ghostlight"),
            changed: changed.filter((node) => node.nodeType === Node.ELEMENT_NODE).map((node) => node.localName),
            textNodes: [...document.querySelectorAll("p")].map((p) => p.childNodes.length),
        };
    }"""
    session.scan(paragraphs(*HUMAN[:5]) + spy)
    expect(lambda: browser.overlay(LINE_COUNT), 0)
    unmarked = browser.run(probe)
    session.scan(MIXED + spy)
    expect(browser.marked_text, RUN)
    browser.click(5, 5)
    assert browser.run(probe) == unmarked
    assert (unmarked["root"], unmarked["changed"], unmarked["textNodes"]) == (None, ["div"], [1] * 5)


def test_marks_are_drawn_under_a_strict_content_policy(session, browser):
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    browser.open(session.pages.add(f"<!doctype html>{MIXED}", {"Content-Security-Policy": policy}))
    expect(browser.marked_text, RUN)
    assert browser.overlay("(root) => getComputedStyle(root.querySelector('.line')).borderBottomStyle") == "dotted"


def test_marks_do_not_flicker_while_the_page_renders_again_and_grows(session, browser):
    session.scan(f"<main>{MIXED}</main>")
    expect(browser.marked_text, RUN)
    churn = """async (root, more) => {
        const counts = new Set();
        const main = document.querySelector("main");
        for (let frame = 0; frame < 45; frame++) {
            if (frame % 10 === 0) main.innerHTML = main.innerHTML;
            if (frame === 15) main.insertAdjacentHTML("beforeend", more);
            await new Promise(requestAnimationFrame);
            counts.add(root.querySelectorAll(".mark").length);
        }
        return [...counts];
    }"""
    assert browser.overlay(churn, paragraphs(HUMAN[2])) == [3]
    expect(browser.marked_text, RUN)


@in_one_browser
def test_marks_stay_put_while_a_feed_grows_at_both_ends(session, browser):
    def posts(*texts):
        return "".join(f"<article><header>A reader</header>{paragraphs(text)}</article>" for text in texts)

    session.scan(f"<main><article>{paragraphs(*RUN)}</article>{posts(HUMAN[0])}</main>", "body { font-size: 9px }")
    expect(browser.marked_text, RUN)
    browser.overlay("(root) => root.querySelectorAll('.mark').forEach((mark) => (mark.dataset.before = ''))")
    grow = "(where, markup) => document.querySelector('main').insertAdjacentHTML(where, markup)"
    browser.run(grow, "beforeend", posts(*HUMAN[1:5]))
    browser.run(grow, "afterbegin", posts(*HUMAN[5:7]))
    expect(lambda: session.finished_scan()["judged"], 10)
    expect(browser.marked_text, RUN)
    assert browser.overlay("(root) => root.querySelectorAll('.mark[data-before]').length") == 3


@in_one_browser
def test_a_burst_of_changes_and_many_focus_changes_cost_one_check(session, browser):
    session.scan(f"{MIXED}<ul></ul>")
    burst = """() => {
        for (let n = 0; n < 100; n++) for (const type of ["blur", "focus"]) dispatchEvent(new Event(type));
        for (let n = 0; n < 2000; n++) document.querySelector("ul").appendChild(document.createElement("li")).append(n);
    }"""
    with session.recording() as checks:
        browser.run(burst)
        expect(lambda: [check["open"] for check in checks()], [False])
        pause(browser, 300)
        assert len(checks()) == 1
    assert browser.run("() => document.querySelectorAll('[data-ghostlight]').length") == 1


@pytest.mark.only_in("chromium")
def test_a_scanned_page_has_one_observer_and_a_disabled_site_has_none(session, browser):
    session.scan(MIXED)
    browser.run("""() => {
        const types = Array(100).fill(["focus", "visibilitychange"]).flat();
        for (const type of types) document.dispatchEvent(new Event(type));
    }""")
    assert browser.observers() == 1
    browser.configure(disabledSites=[browser.run("() => location.host")])
    session.open(MIXED)
    expect(lambda: (session.summary() or {}).get("active"), False)
    assert browser.observers() == 0
