"""What the extension does to a saved real page, for the tests and for benchmarks/real_pages.py."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from tests.browser.session import Session
from tests.harness import wait_until
from tests.samples import GENERATED

FOLDER = Path(__file__).parents[3] / "shared" / "outside" / "pages"
PLANTED = [f"🎉👩‍🔬 {text}" for text in GENERATED[-3:]]
LAYOUT = """() => JSON.stringify([
    document.documentElement.scrollWidth, document.documentElement.scrollHeight,
    [...document.body.querySelectorAll("*")].map((element) => element.getBoundingClientRect()),
])"""
PLANT = """(texts) => {
    const shown = [...document.querySelectorAll("p")].filter((p) => p.checkVisibility() && !p.closest("nav"));
    const longest = shown.sort((a, b) => b.textContent.length - a.textContent.length)[0];
    const planted = texts.map((text) => Object.assign(document.createElement("p"), { textContent: text }));
    if (longest) longest.after(...planted);
    else document.body.append(...planted);
    planted[1].scrollIntoView({ block: "center", behavior: "instant" });
}"""


@dataclass
class Findings:
    words_read: float | None
    """The share of the article's words, where NAME.expected.html gives the article."""
    moved: bool
    errors: list[str]
    marks: int
    planted_found: int
    """Of the generated paragraphs put into the page, those marked from their first word to their last."""


def count_words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def share_read(page: Path, read: str) -> float | None:
    article = page.with_suffix(".expected.html")
    if not article.exists():
        return None
    wanted = count_words(LexborHTMLParser(article.read_bytes()).text(separator=" "))
    return (wanted & count_words(read)).total() / wanted.total()


def examine(session: Session, page: Path) -> Findings:
    browser = session.browser
    browser.configure(automatic=False)
    browser.open(session.pages.add(page.read_bytes()))
    wait_until(session.summary, "the content script")
    layout = browser.run(LAYOUT)
    browser.errors()
    with session.recording() as checks:
        session.tell_frames({"type": "scan"})
        marks = session.finished_scan()["marks"]
        read = " ".join(block["text"] for check in checks() for block in check["blocks"])
        moved = browser.run(LAYOUT) != layout
        before = len(checks())
        browser.run(PLANT, PLANTED)
        wait_until(lambda: len(checks()) > before, "a second check")
        session.finished_scan()

    def planted_found() -> int:
        marked = [text.removeprefix("🎉👩‍🔬 ") for text in browser.marked_text()]
        return sum(text in marked for text in GENERATED[-3:])

    with suppress(TimeoutError):
        wait_until(lambda: planted_found() == len(PLANTED), timeout=2)
    return Findings(share_read(page, read), moved, browser.errors(), marks, planted_found())
