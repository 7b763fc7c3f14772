from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import (
    CLICK,
    MIXED,
    NODE_MODULES,
    RUN,
    TEXT,
    expect,
    expect_text,
    in_one_browser,
    needs_node_modules,
    pause,
    popup,
    select,
)
from tests.browser.scripted_daemon import scripted_daemon, with_sentences
from tests.browser.session import CARD
from tests.harness import wait_until
from tests.samples import HUMAN

AXE = """async () => {
    const { violations } = await axe.run(document.querySelector("[data-ghostlight]") ?? document);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


def test_the_popup_sums_up_the_page_and_makes_way_for_the_card(session, browser):
    session.scan(f"{MIXED}<h2>Three words only</h2>")
    session.open_popup()
    text = "(page, selector) => [...page.querySelectorAll(selector)].map((element) => element.textContent)"
    assert session.in_popup(text, "#headline") == ["3 passages marked"]
    share = len(" ".join(RUN).split()) / len(" ".join([*RUN, *HUMAN[:2]]).split())
    assert abs(int(session.in_popup(text, "#detail")[0].split("%")[0]) - 100 * share) < 2
    assert session.in_popup(text, "#left-out")[0].startswith("Left out: 3 words too short (the minimum is ")
    assert session.in_popup(text, "#marks button") == [paragraph[:90] for paragraph in RUN]

    for choice, passage in [("#marks li:nth-child(2) button", RUN[1]), ("#next", RUN[2])]:
        if choice == "#next":
            session.open_popup()
        session.in_popup("(page, selector) => page.querySelector(selector).click()", choice)
        expect(lambda: session.in_popup("() => true"), None)
        expect(lambda: session.card()["passage"], passage)


def test_an_open_popup_and_the_badge_follow_the_page_as_it_loads_and_navigates(session, browser):
    session.scan(MIXED)
    page = browser.find_tab("http://")

    def go(address):
        with browser.in_tab(page):
            browser.run("(address) => void setTimeout(() => (location = address))", address)

    with session.pages.held(html_page(paragraphs(*HUMAN[:2]))) as (slow, release), popup(browser):
        expect_text(browser, "#headline", "3 passages marked")
        go(slow)
        expect_text(browser, "#headline", "This page is loading")
        expect(session.badge, "…")
        release()
        expect_text(browser, "#headline", "Nothing marked")
        expect(session.badge, "")
        go(session.pages.add(html_page("Too little.")))
        expect_text(browser, "#headline", "Nothing to judge")
        expect(session.badge, "–")


def test_the_count_follows_frames_that_go_and_pages_that_come_back(session, browser):
    session.open(f'{MIXED}<iframe src="{session.pages.add(html_page(MIXED), host="localhost")}"></iframe>')
    expect(session.badge, "6")
    browser.run("() => document.querySelector('iframe').remove()")
    expect(session.badge, "3")
    session.scan(paragraphs(*HUMAN[:2]))
    expect(session.badge, "")
    browser.run("() => void setTimeout(() => history.back())")
    expect(lambda: session.badge() in ("3", "6"), True)


@in_one_browser
def test_the_popup_checks_pasted_text_also_where_no_scan_can_run(browser):
    browser.open(f"{browser.origin}/icons/128.png")
    with popup(browser):
        expect_text(browser, "#headline", "This page cannot be scanned")
        browser.run("(text) => { document.querySelector('textarea').value = text; }", HUMAN[0])
        browser.run(CLICK, "#text-check button")
        assert wait_until(lambda: browser.run(f"() => ({CARD})(document)"))["verdict"] == "no_sign"
        browser.run("() => { document.querySelector('textarea').value = ''; }")
        browser.run(CLICK, "#text-check button")
        assert browser.run(TEXT, ".card") is None


def test_a_site_switched_off_is_left_alone_with_its_frames_until_switched_on(session, browser):
    frame = session.pages.add(html_page(MIXED), host="localhost")
    page = f'{MIXED}<iframe src="{frame}"></iframe>'
    session.open(page)
    expect(session.badge, "6")

    def flip():
        with popup(browser):
            wait_until(lambda: browser.run(TEXT, "#site-name"))
            browser.run(CLICK, "#site")
            pause(browser, 100)

    flip()
    expect(session.badge, "–")
    assert browser.run("() => document.querySelector('[data-ghostlight]')") is None
    with session.recording() as checks:
        session.open(page)
        expect(session.badge, "–")
        assert (session.summary()["active"], checks()) == (False, [])
    select(browser, "p")
    session.check_selection()
    assert session.card()["verdict"] == "no_sign"
    flip()
    expect(session.badge, "6")


def test_scan_now_holds_for_later_frames_and_outlasts_another_sites_switch(session, browser):
    browser.configure(automatic=False)
    session.open(MIXED)
    with popup(browser):
        expect_text(browser, "#headline", "Not scanned")
        browser.run(CLICK, "#scan")
    expect(browser.marked_text, RUN)
    browser.configure(disabledSites=["example.org"])
    add_frame = "(src) => void document.body.append(Object.assign(document.createElement('iframe'), { src }))"
    browser.run(add_frame, session.pages.add(html_page(MIXED)))
    expect(session.badge, "6")
    browser.configure(disabledSites=["example.org", browser.run("() => location.host")])
    expect(session.badge, "–")


@in_one_browser
def test_a_new_sensitivity_rescans_and_stored_fields_of_other_versions_survive(session, browser):
    stored = {"version": 2, "disabledSites": "damaged", "fromTheFuture": True}
    browser.in_extension("(settings) => chrome.storage.local.set({ settings })", stored)
    session.scan(MIXED)
    choose = "() => { const box = document.querySelector('select'); box.value = 'sensitive'; box.onchange(); }"
    with session.recording() as checks:
        with popup(browser):
            expect_text(browser, "#headline", "3 passages marked")
            browser.run(choose)
            pause(browser, 100)
        assert wait_until(checks)[0]["options"]["sensitivity"] == "sensitive"
    assert browser.in_extension("() => chrome.storage.local.get()") == {
        "settings": stored | {"sensitivity": "sensitive"}
    }


def test_the_first_run_page_shows_a_working_example_and_its_shortcuts_work(session, browser):
    browser.configure(automatic=False)
    browser.open(f"{browser.origin}/pages/welcome.html")
    example = browser.run("() => [...document.querySelectorAll('#example p')].map((p) => p.innerText)")
    expect(browser.marked_text, example[-2:])
    browser.xdotool("key", "alt+shift+m")
    assert session.card()["passage"] == example[-2]
    browser.click(5, 5)
    select(browser, "#example p:nth-of-type(2)")
    browser.xdotool("key", "alt+shift+g")
    expect(lambda: session.card()["passage"], example[1])


@in_one_browser
def test_our_own_reports_are_not_scanned(session, browser):
    browser.open(session.pages.add(f'<!doctype html><meta name="generator" content="Ghostlight">{MIXED}'))
    assert session.finished_scan()["judged"] == 0


@in_one_browser
@needs_node_modules
def test_axe_finds_no_serious_fault_in_dark_or_light(session, browser):
    load_axe = f"() => {{ {(NODE_MODULES / 'axe-core' / 'axe.min.js').read_text('utf-8')} }}"
    unfold = "(root) => root.querySelectorAll('details').forEach((details) => (details.open = true))"

    def faults():
        browser.run(load_axe)
        found = []
        for dark in (True, False):
            browser.set_dark(dark)
            found += browser.run(AXE)
        return found

    browser.configure(disabledSites=["example.org"])
    session.scan(MIXED)
    for page in ("popup", "settings"):
        with browser.behind(f"{browser.origin}/pages/{page}.html"):
            expect_text(browser, "#daemon b", "Ready")
            browser.run(f"() => ({unfold})(document)")
            assert faults() == []
    with scripted_daemon(session, with_sentences):
        select(browser, "p", "p:nth-of-type(3)")
        session.check_selection()
        assert "like a language model" in session.card()["text"]
        browser.overlay(unfold)
        browser.overlay("(root) => { Object.defineProperty(root.host, 'shadowRoot', { value: root }); }")
        assert faults() == []
