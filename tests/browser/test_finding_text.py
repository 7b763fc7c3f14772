import json

import pytest

from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import MIXED, RUN, expect, pause
from tests.harness import run_cli, wait_until
from tests.samples import GENERATED, HUMAN

TEXTS = [HUMAN[0], *RUN]
WRAPPED = [text.replace(", ", ",\n\n      ") for text in TEXTS]
LAYOUTS = {
    "divs": paragraphs(*WRAPPED, tag="div"),
    "double br": "<br>\n<br>".join(TEXTS),
    "single br": "<br>".join(TEXTS),
    "list": f"<ul>{paragraphs(*TEXTS, tag='li')}</ul>",
    "table": "<table>" + "".join(f"<tr><td>{text}" for text in TEXTS) + "</table>",
    "preserved lines": '<div style="white-space: pre-wrap">' + "\n\n".join(TEXTS) + "</div>",
    "inline markup": paragraphs(*TEXTS).replace(" and ", ' <a href="#x"><b>and</b></a> '),
    "fixed app": f'<div style="overflow: hidden"><div style="position: fixed">{paragraphs(*TEXTS)}</div></div>',
    "shadow root": f'<div><template shadowrootmode="open">{paragraphs(*TEXTS[:2])}<slot></slot></template>'
    f"{paragraphs(*TEXTS[2:])}</div>",
}


def test_generated_paragraphs_are_marked_and_human_ones_are_not(session, browser):
    assert session.scan(MIXED)["judged"] == 5
    expect(browser.marked_text, RUN)
    expect(session.badge, "3")


def test_paragraphs_are_found_however_they_are_laid_out(session, browser):
    session.scan("")
    for name, markup in LAYOUTS.items():
        browser.run("(markup) => document.body.setHTMLUnsafe(markup)", markup)
        expect(lambda name=name: (name, browser.marked_text()), (name, RUN))
        browser.run("() => document.body.replaceChildren()")
        expect(browser.marked_text, [])


def test_only_visible_prose_is_sent(session):
    skipped = """
        <nav>SECRET</nav> <div role="navigation">SECRET</div> <pre>SECRET</pre> <pre><code>SECRET</code></pre>
        <ul role="menu"><li>SECRET</li></ul> <script type="text/plain">SECRET</script>
        <p hidden>SECRET</p> <p style="visibility: hidden">SECRET</p> <p style="opacity: 0">SECRET</p>
        <p style="font-size: 0">SECRET</p> <p style="height: 0; overflow: hidden">SECRET</p>
        <p style="position: absolute; left: -9999px">SECRET</p> <details><summary>More</summary>SECRET</details>
        <textarea>SECRET</textarea> <input value="SECRET"> <select><option>SECRET</select> <button>SECRET</button>
        <div contenteditable><p>SECRET</p></div> <div role="textbox">SECRET</div>"""
    drop_cap = f'<p><span style="float: left">{HUMAN[0][0]}</span>{HUMAN[0][1:]}</p>'
    with session.recording() as checks:
        session.scan(f"<h1>A title</h1>{skipped}{drop_cap}<p>Call <code>read()</code>  twice.</p>")
        sent = [(block["text"], block.get("hint")) for block in checks()[-1]["blocks"]]
        assert checks()[-1]["document"]["left_out"] == {"hidden": 6, "code": 2}
    assert sent == [("A title", "heading"), ("More", None), (HUMAN[0], None), ("Call read() twice.", None)]


def test_frames_are_scanned_and_counted_together(session, browser):
    other_site = session.pages.add(html_page(paragraphs(*RUN)), host="localhost")
    session.open(
        f"""<iframe srcdoc="{paragraphs(*RUN)}" sandbox="allow-same-origin"></iframe>
        <iframe src="{other_site}"></iframe>""",
        "iframe { width: 900px; height: 380px }",
    )
    expect(lambda: browser.marked_text(frame=0), RUN)
    expect(session.badge, "6")


def test_a_frame_that_is_written_again_is_scanned_again(session, browser):
    session.scan('<iframe width="900" height="600"></iframe>')
    write = "(markup) => { const page = frames[0].document; page.open(); page.write(markup); page.close(); }"
    for texts in (RUN, RUN[::-1]):
        browser.run(write, html_page(paragraphs(*texts)))
        expect(lambda: browser.marked_text(frame=0), texts)


def test_marks_return_with_the_back_button(session, browser):
    session.scan(MIXED)
    assert session.scan(paragraphs(*HUMAN[:2]))["marks"] == 0
    browser.run("() => { setTimeout(() => history.back(), 50); }")
    expect(session.badge, "3")
    expect(browser.marked_text, RUN)


def test_single_page_navigation_replaces_the_marks(session, browser):
    session.scan(f"<main>{MIXED}</main>")
    expect(browser.marked_text, RUN)
    navigate = "(markup) => { history.pushState({}, '', '#next'); document.querySelector('main').innerHTML = markup; }"
    browser.run(navigate, paragraphs(*HUMAN[2:5]))
    expect(browser.marked_text, [])
    expect(session.badge, "")


@pytest.mark.parametrize(
    ("markup", "change"),
    [
        (
            "<div></div>",
            "(div, texts) => (div.innerHTML = texts.map((t) => `<p>${t}`).join(''))",
        ),
        ("<div><p>.<p>.<p>.</div>", "(div, texts) => texts.forEach((t, i) => (div.children[i].firstChild.data = t))"),
        (f"<div class='later'>{paragraphs(*RUN)}</div>", "(div) => div.classList.remove('later')"),
    ],
    ids=["appended", "edited", "revealed"],
)
def test_text_that_comes_late_is_marked(session, browser, markup, change):
    assert session.scan(paragraphs(HUMAN[0]) + markup, ".later { display: none }")["marks"] == 0
    browser.run(f"(texts) => ({change})(document.querySelector('body > div'), texts)", RUN)
    expect(browser.marked_text, RUN)


def test_text_in_view_is_named_first_and_leaving_cancels(session, browser):
    many = [f"{HUMAN[number % 12]} That was the entry for day {number}." for number in range(600)]
    with session.recording() as checks:
        session.open(paragraphs(*many))
        [check] = wait_until(checks)
        ids = [block["id"] for block in check["blocks"]]
        assert 2 <= len(check["visible"]) <= 12
        assert check["visible"] == ids[: len(check["visible"])]
        browser.open("about:blank")
        expect(lambda: checks()[0]["open"], False)
    expect(lambda: session.daemon.status().state, "ready")


def test_a_background_tab_waits(session, browser):
    if session.name == "chromium":
        pytest.skip("Playwright makes every tab count as visible")
    with session.recording() as checks, browser.behind(session.pages.add(html_page(MIXED))):
        pause(browser, 500)
        assert checks() == []
        browser.marionette.switch_to_window(browser.marionette.current_window_handle, focus=True)
        expect(browser.marked_text, RUN)


def test_a_finished_scan_agrees_with_the_command_line(session, browser):
    texts = [*HUMAN[:2], GENERATED[0], *HUMAN[2:4], *GENERATED[1:4], "A short remark.", HUMAN[4]]
    session.scan(paragraphs(*texts), "body { font-size: 11px }")
    answer = run_cli(session.daemon.home, "check", "--json", "--scan", "-", input="\n\n".join(texts))
    passages = json.loads(answer.stdout)["passages"]
    suspect = [" ".join(passage["text"].split()) for passage in passages if passage["verdict"] == "likely_ai"]
    assert suspect
    expect(browser.marked_text, suspect)
