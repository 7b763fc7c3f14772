from tests.browser.harness import html_page
from tests.browser.pages import MIXED, NODE_MODULES, RUN, expect, needs_node_modules, pause, select
from tests.browser.session import CARD
from tests.harness import wait_until
from tests.samples import HUMAN

TEXT = "(selector) => document.querySelector(selector).textContent"
CLICK = "(selector) => document.querySelector(selector).click()"
AXE = """async () => {
    const { violations } = await axe.run(document.querySelector("[data-ghostlight]") ?? document);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


def popup(browser):
    return browser.behind(f"{browser.origin}/pages/popup.html")


def expect_text(browser, selector, text):
    expect(lambda: browser.run(TEXT, selector), text)


def test_the_popup_sums_up_the_page_and_jumps_to_a_mark(session, browser):
    session.scan(MIXED)
    with popup(browser):
        expect_text(browser, "#headline", "3 passages marked")
        expect_text(browser, "#daemon b", "Ready")
        browser.run(CLICK, "#next")
        pause(browser, 500)
    assert session.card()["verdict"] == "likely_ai"


def test_the_popup_checks_pasted_text_also_where_no_scan_can_run(browser):
    browser.open(f"{browser.origin}/icons/128.png")
    with popup(browser):
        expect_text(browser, "#headline", "This page cannot be scanned")
        browser.run("(text) => { document.querySelector('textarea').value = text; }", HUMAN[0])
        browser.run(CLICK, "#text-check button")
        assert wait_until(lambda: browser.run(f"() => ({CARD})(document)"))["verdict"] == "no_sign"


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
    expect(session.badge, "")
    assert browser.run("() => document.querySelector('[data-ghostlight]')") is None
    with session.recording() as checks:
        session.open(page)
        pause(browser, 300)
        assert (session.summary()["active"], checks()) == (False, [])
    select(browser, "p")
    session.check_selection()
    assert session.card()["verdict"] == "no_sign"
    flip()
    expect(session.badge, "6")


def test_on_request_a_page_waits_for_the_button(session, browser):
    browser.configure(automatic=False)
    session.open(MIXED)
    with popup(browser):
        expect_text(browser, "#headline", "Not scanned")
        browser.run(CLICK, "#scan")
    expect(browser.marked_text, RUN)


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


def test_the_first_run_page_shows_a_working_example(session, browser):
    browser.open(f"{browser.origin}/pages/welcome.html")
    example = browser.run("() => [...document.querySelectorAll('#example p')].map((p) => p.innerText)")
    expect(browser.marked_text, example[-2:])
    session.click_in_overlay(".line")
    assert session.card()["verdict"] == "likely_ai"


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
    session.click_in_overlay(".line")
    session.card()
    browser.overlay(unfold)
    browser.overlay("(root) => { Object.defineProperty(root.host, 'shadowRoot', { value: root }); }")
    assert faults() == []
