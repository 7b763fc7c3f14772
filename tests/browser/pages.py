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

needs_node_modules = pytest.mark.skipif(not NODE_MODULES.is_dir(), reason="run `npm ci` for axe-core and web-ext")


def expect(read, expected):
    """Wait until `read()` gives the expected value, and fail with the difference if it never does."""
    try:
        wait_until(lambda: read() == expected)
    except TimeoutError:
        assert read() == expected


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
