"""Marks and cards among what real pages put around their text: panels, scrollers, frames and dialogs."""

import pytest

from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import (
    IS_OPEN,
    MIXED,
    NODE_MODULES,
    RUN,
    boxes,
    expect,
    in_one_browser,
    needs_node_modules,
    overlap,
    page_box,
    pause,
)
from tests.harness import wait_until

DRAWN = ".line, .handle:not(.unseen) .ghost"
COVERS = {
    "panel": "left: 500px; top: 60px; width: 330px; height: 420px; background: white",
    "frosted header": "inset: 0 0 auto; height: 90px; backdrop-filter: blur(20px)",
    "button amid the text": "left: 300px; top: 50px; width: 56px; height: 56px; background: teal",
}


def library(session, *files):
    """The tags that load files of npm packages."""

    def tag(name):
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        address = session.pages.add((NODE_MODULES / name).read_bytes(), {"Content-Type": kind})
        return (
            f'<link rel="stylesheet" href="{address}">' if kind == "text/css" else f'<script src="{address}"></script>'
        )

    return "".join(map(tag, files))


def expect_marks_inside(browser, selector):
    def are_inside():
        pane, drawn = page_box(browser, selector), boxes(browser, DRAWN)
        return drawn and all(box["left"] >= pane["left"] - 1 and box["right"] <= pane["right"] + 1 for box in drawn)

    wait_until(are_inside, f"marks inside {selector} alone")


def test_marks_lie_around_what_covers_their_text_and_a_click_there_opens_nothing(session, browser):
    session.scan(f"{paragraphs(*RUN)}<aside></aside>")
    expect(browser.marked_text, RUN)
    for name, style in COVERS.items():
        browser.run("(style) => { document.querySelector('aside').style = `position: fixed; ${style}`; }", style)
        cover = page_box(browser, "aside")
        wait_until(lambda cover=cover: not any(overlap(box, cover) for box in boxes(browser, DRAWN)), name)
        assert len(browser.marked_text()) == 3
    browser.click(328, 78)
    pause(browser, 50)
    assert not browser.overlay(IS_OPEN)
    browser.run("() => document.querySelector('aside').remove()")
    expect(browser.marked_text, RUN)


def test_marks_stay_inside_a_sideways_scroller_and_a_clamped_paragraph(session, browser):
    style = """#row { display: flex; gap: 20px; overflow-x: auto } #row div { flex: 0 0 420px }
        p { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }"""
    session.scan(f'<div id="row">{paragraphs(*RUN, tag="div")}</div>{paragraphs(RUN[0])}', style)
    for left in (0, 250):
        browser.run("(left) => document.querySelector('#row').scrollTo(left, 0)", left)
        wait_until(lambda left=left: (RUN[1] in browser.marked_text()) == bool(left), "the second slide's mark")
        row = page_box(browser, "#row")
        in_row = [box for box in boxes(browser, DRAWN) if box["top"] < row["bottom"]]
        assert all(row["left"] - 1 <= box["left"] and box["right"] <= row["right"] + 1 for box in in_row)
    assert max(box["bottom"] for box in boxes(browser, ".line")) <= page_box(browser, "p")["bottom"] + 1


@needs_node_modules
@pytest.mark.parametrize("effect", ["slide", "fade"])
def test_marks_go_with_the_slides_of_swiper(session, browser, effect):
    slides = "".join(f'<div class="swiper-slide">{paragraphs(*texts)}</div>' for texts in (RUN, RUN[::-1]))
    markup = f"""{library(session, "swiper/swiper-bundle.min.css", "swiper/swiper-bundle.min.js")}
        <div class="swiper"><div class="swiper-wrapper">{slides}</div></div>
        <script>swiper = new Swiper(".swiper", {{ effect: "{effect}", fadeEffect: {{ crossFade: true }} }})</script>"""
    session.open(markup)
    expect(browser.marked_text, RUN)
    browser.run("() => void swiper.slideNext()")
    expect(browser.marked_text, RUN[::-1])
    expect_marks_inside(browser, ".swiper")


@needs_node_modules
@pytest.mark.parametrize("kind", ["bootstrap", "focus-trap"])
def test_the_card_works_inside_a_scripted_modal_and_leaves_it_open(session, browser, kind):
    if kind == "bootstrap":
        files = "bootstrap/dist/css/bootstrap.min.css", "bootstrap/dist/js/bootstrap.bundle.min.js"
        markup = f"""<div class="modal"><div class="modal-dialog"><div class="modal-content p-5">
            <button>Close</button>{paragraphs(*RUN)}</div></div></div>
            <script>new bootstrap.Modal(".modal").show()</script>"""
    else:
        files = "tabbable/dist/index.umd.min.js", "focus-trap/dist/focus-trap.umd.min.js"
        markup = f"""<div style="position: fixed; inset: 0; background: #0008"></div>
            <div class="modal" style="position: fixed; inset: 0 0 0 40%; padding: 40px; background: white"
            onclick="event.stopPropagation()"><button>Close</button>{paragraphs(*RUN)}</div>
            <script>focusTrap.createFocusTrap(".modal", {{
                clickOutsideDeactivates: true, onDeactivate: () => (document.querySelector(".modal").hidden = true),
            }}).activate()</script>"""
    session.scan(
        f"{library(session, *files)}<main>{MIXED}</main>{markup}", "main { width: 360px } p { font-size: 9px }"
    )
    expect(browser.marked_text, RUN)
    line = page_box(browser, ".modal p")
    browser.click(line["left"] + 50, line["top"] + 10)
    session.card()
    browser.press("Tab")
    assert browser.overlay("(root) => root.activeElement?.ariaLabel") == "Close"
    session.click_in_overlay(".foot button")
    expect(browser.marked_text, RUN[1:])
    browser.press("Escape")
    assert not browser.overlay(IS_OPEN)
    assert browser.run("() => document.querySelector('.modal').checkVisibility()")


def test_the_card_opens_on_the_screen_from_a_tall_frame(session, browser):
    inner = session.pages.add(html_page(f'<div style="height: 1500px"></div>{paragraphs(*RUN)}'))
    session.scan(f'<iframe src="{inner}" style="width: 760px; height: 2600px; border: 0"></iframe>')
    browser.run("() => scrollTo(0, 1620 - innerHeight)")
    frame, [line, *_] = page_box(browser, "iframe"), wait_until(lambda: boxes(browser, ".line", frame=0))
    browser.click(frame["left"] + line["left"] + 50, frame["top"] + line["top"] + 8)
    session.card(frame=0)

    def is_on_screen():
        [card] = boxes(browser, ".card", frame=0)
        return -frame["top"] <= card["top"] and frame["top"] + card["bottom"] <= browser.run("() => innerHeight")

    wait_until(is_on_screen, "the card to be on the screen")


@in_one_browser
def test_the_card_never_covers_its_own_paragraph_where_neither_side_has_room(session, browser):
    session.scan(f'<div style="height: 300px"></div>{MIXED}', "body { max-width: 680px; margin: auto }")
    session.click_in_overlay(".line")
    session.card()
    paragraph = page_box(browser, "p:nth-of-type(2)")
    expect(lambda: overlap(boxes(browser, ".card")[0], paragraph), False)
