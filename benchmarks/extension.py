"""How long the extension keeps its reader waiting, and how long it holds up the page.

    python -m benchmarks.extension --browser chromium

Every text is new to the daemon, so that its cache never answers. Times are medians, in milliseconds.
"""

import signal
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path

import click
import psutil

from ghostlight import packs
from ghostlight.engine.install import install_pack
from tests.browser.drivers import Chromium
from tests.browser.harness import paragraphs
from tests.browser.session import BROWSERS, Session, start_session
from tests.harness import wait_until
from tests.samples import GENERATED, HUMAN

WAIT_FOR_OVERLAY = """async () => {
    while (!document.querySelector("[data-ghostlight]")) await new Promise(requestAnimationFrame);
}"""
SINCE_TEXT = """async (root) => {
    while (!root.querySelector(".line")) await new Promise(requestAnimationFrame);
    return performance.now() - performance.getEntriesByType("navigation")[0].domInteractive;
}"""
TIME_CARD = """(root) => {
    const note = () => root.querySelector(".card[data-verdict]") && (window.answered ??= Date.now());
    new MutationObserver(note).observe(root, { subtree: true, attributes: true });
}"""
# Firefox reports no long tasks, so both browsers are timed by the longest gap between the ticks of a timer.
TIME_TASKS = """() => {
    let last = performance.now();
    window.longest = 0;
    setInterval(() => {
        window.longest = Math.max(window.longest, performance.now() - last);
        last = performance.now();
    });
}"""
BURST = """() => {
    for (const [index, cell] of document.querySelectorAll("i").entries()) cell.firstChild.data = `${index} changed`;
}"""
SCROLL = """async () => {
    for (let step = 0; step < 60; step++) {
        scrollBy(0, 300);
        await new Promise(requestAnimationFrame);
    }
}"""

browser_option = click.option("--browser", type=click.Choice(list(BROWSERS)), default="chromium", show_default=True)
_serial_numbers = count()


@contextmanager
def temporary_session(browser: str) -> Iterator[Session]:
    files = install_pack(packs.find_pack(packs.DEFAULT_PACK))
    with tempfile.TemporaryDirectory() as folder, start_session(browser, Path(folder), files) as session:
        yield session


def fresh(text: str) -> str:
    return f"{text} This is point {next(_serial_numbers)}."


def article(length: int) -> str:
    """It opens with up to three generated paragraphs. Of the rest, one in ten is generated."""
    texts = cycle([*GENERATED[-3:], *islice(cycle(HUMAN), 27)])
    return paragraphs(*map(fresh, islice(texts, length)))


def time_page(session: Session, length: int) -> tuple[float | None, float]:
    """From the text's arrival to the first mark, and to the end of the scan. A lone paragraph may get no mark."""
    session.open(article(length))
    session.browser.run(WAIT_FOR_OVERLAY)
    first = session.browser.overlay(SINCE_TEXT) if length > 1 else None
    wait_until(lambda: (session.summary() or {}).get("scanning") is False, timeout=3600)
    since_text = "() => performance.now() - performance.getEntriesByType('navigation')[0].domInteractive"
    return first, session.browser.run(since_text)


def time_right_click(session: Session) -> float:
    """On a paragraph of 100 words, amid a scanned article."""
    words = f"Point {next(_serial_numbers)}: {' '.join(GENERATED)}".split()[:100]
    session.scan(f"{article(10)}<div>{' '.join(words)}</div>{article(10)}")
    session.browser.run("() => getSelection().selectAllChildren(document.querySelector('body > div'))")
    session.browser.overlay(TIME_CARD)
    asked = session.check_selection()
    session.card()
    return float(session.browser.run("() => window.answered")) - asked


def longest_task(session: Session, body: str, action: str, scanning: bool) -> float:
    """Once the page has been laid out, since that is its own cost."""
    session.browser.configure(automatic=False)
    session.open(body)
    time.sleep(1)
    session.browser.run(TIME_TASKS)
    if scanning:
        session.tell_frames({"type": "scan"})
        session.finished_scan()
    session.browser.run(action)
    time.sleep(2)
    if scanning:
        session.finished_scan()
    return float(session.browser.run("() => window.longest"))


def time_offline(session: Session) -> float:
    """From the daemon's freezing, which no closed socket gives away, to the popup's saying so."""
    state = "() => document.querySelector('#daemon').dataset.state"
    with session.browser.behind(f"{session.browser.origin}/pages/popup.html"):
        wait_until(lambda: session.browser.run(state) == "ready")
        session.daemon.process.send_signal(signal.SIGSTOP)
        began = time.monotonic()
        try:
            wait_until(lambda: session.browser.run(state) == "offline")
            return 1000 * (time.monotonic() - began)
        finally:
            session.daemon.process.send_signal(signal.SIGCONT)


def cool_down(session: Session) -> None:
    """As after a long rest: the model unloaded and the extension's background suspended."""
    session.browser.open("about:blank")
    if engine := session.daemon.status().engine_pid:
        psutil.Process(engine).kill()
    session.browser.suspend_background()


def report(label: str, *figures: float | None, note: str = "") -> None:
    cells = "".join(f"{'-' if figure is None else f'{figure:,.0f}':>12}" for figure in figures)
    click.echo(f"{label:46}{cells}  {note}".rstrip())


def median_of(repeats: int, measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(repeats))


def report_pages(session: Session, repeats: int, book: int) -> None:
    click.echo(f"{'Paragraphs':46}{'first mark':>12}{'whole page':>12}")
    for length, runs in ((1, repeats), (30, repeats), (300, 1), (book, 1)):
        firsts, wholes = zip(*(time_page(session, length) for _ in range(runs)), strict=True)
        first = None if None in firsts else statistics.median(firsts)
        note = "first mark within 280" if length == 300 else ""
        report(f"Page of {length:,}, warm", first, statistics.median(wholes), note=note)
    cool_down(session)
    report("Page of 30, cold", *time_page(session, 30))


def report_tasks(session: Session) -> None:
    click.echo(f"\n{'Longest task':46}{'scanning':>12}{'not':>12}")
    # These paragraphs repeat, so answers pour in from the cache: the hardest case for the page.
    long_page = paragraphs(*islice(cycle([*HUMAN, *GENERATED]), 5000))
    busy_page = article(10) + "<div><i>0</i></div>" * 2000
    for label, body, action in (("2,000 changes at once", busy_page, BURST), ("5,000 paragraphs", long_page, SCROLL)):
        report(label, *(longest_task(session, body, action, scanning) for scanning in (True, False)), note="under 30")


@click.command(help=__doc__)
@browser_option
@click.option("--repeats", default=5, show_default=True)
@click.option("--book", default=3000, show_default=True, help="Paragraphs in the longest page.")
def main(browser: str, repeats: int, book: int) -> None:
    with temporary_session(browser) as session:
        report_pages(session, repeats, book)
        click.echo()
        report("Right-click on 100 words", median_of(repeats, lambda: time_right_click(session)), note="under 206")
        report("Offline is shown after", time_offline(session), note="within 5,000")
        report_tasks(session)
        if isinstance(session.browser, Chromium):
            session.browser.configure(automatic=True, disabledSites=[session.browser.run("() => location.host")])
            session.open(article(10))
            wait_until(session.summary)
            report("Observers on a disabled site", session.browser.observers(), note="none")


if __name__ == "__main__":
    main()
