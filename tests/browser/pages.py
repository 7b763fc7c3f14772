"""Texts and steps that the browser tests share."""

from pathlib import Path

import pytest

from tests.browser.harness import paragraphs
from tests.harness import wait_until
from tests.samples import GENERATED, HUMAN

RUN = GENERATED[-3:]
"""Generated paragraphs that are marked when they stand together."""
MIXED = paragraphs(HUMAN[0], *RUN, HUMAN[1])
NODE_MODULES = Path(__file__).parents[2] / "node_modules"
IS_OPEN = "(root) => Boolean(root.querySelector('.card'))"
TEXT = "(selector) => document.querySelector(selector)?.textContent"
CLICK = "(selector) => document.querySelector(selector).click()"

needs_node_modules = pytest.mark.skipif(not (NODE_MODULES / "swiper").is_dir(), reason="run `npm ci` for its libraries")
in_one_browser = pytest.mark.only_in("chromium")


def expect(read, expected):
    """Wait until `read()` gives the expected value, and fail with the difference if it never does."""
    try:
        wait_until(lambda: read() == expected)
    except TimeoutError:
        assert read() == expected


def expect_text(browser, selector, text):
    expect(lambda: browser.run(TEXT, selector), text)


def popup(browser):
    """The popup's page in a tab behind, which speaks of the tab in front."""
    return browser.behind(f"{browser.origin}/pages/popup.html")


def boxes(browser, selector, frame=None):
    """Of things in the overlay, with `left`, `top`, `right` and `bottom`."""
    script = "(root, selector) => [...root.querySelectorAll(selector)].map((it) => it.getBoundingClientRect().toJSON())"
    return browser.overlay(script, selector, frame=frame) or []


def page_box(browser, selector):
    return browser.run("(selector) => document.querySelector(selector).getBoundingClientRect().toJSON()", selector)


def overlap(a, b):
    """By more than the pixel that rounding and an underline add."""
    return all(
        min(a[end], b[end]) - max(a[start], b[start]) > 1.5 for start, end in (("left", "right"), ("top", "bottom"))
    )


def select(browser, first, last=None):
    """From the start of one element to the end of another, by their selectors."""
    script = """(first, last) => {
        const [from, to] = [document.querySelector(first), document.querySelector(last)];
        getSelection().setBaseAndExtent(from, 0, to, to.childNodes.length);
    }"""
    browser.run(script, first, last or first)


def pause(browser, milliseconds):
    """For showing that something does not happen."""
    browser.run("(milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds))", milliseconds)
