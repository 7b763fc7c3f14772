"""Who is marked in a thread where people and language models answer each other.

    python -m benchmarks.threads --threads 40

Corpus texts are put into the markup of well-known sites, and into the posts of saved forum pages. Each thread is
scanned by `ghostlight check` and by the extension in Chromium. A comment counts as marked if any part of it is.
"""

import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import click
import msgspec
from selectolax.lexbor import LexborHTMLParser

from benchmarks.extension import temporary_session
from ghostlight.errors import InputError
from ghostlight.fitting.corpus import read_corpus
from ghostlight.readers.document import Document
from ghostlight.results import Options
from tests.browser.harness import html_page, paragraphs
from tests.browser.real_pages import FOLDER
from tests.browser.session import Session
from tests.harness import run_cli
from tests.threads import SITES, without_meaning

CORPUS = FOLDER.parents[1] / "corpus"
SHORT_HUMAN, HUMAN, SHORT_GENERATED, GENERATED = KINDS = (
    "short human",
    "full human",
    "short generated",
    "generated, 60+",
)
TURNS = (GENERATED, SHORT_HUMAN, SHORT_GENERATED, SHORT_HUMAN, GENERATED, HUMAN, HUMAN, GENERATED, HUMAN, HUMAN)
POST_BODIES = {
    "trafilatura-katzen-forum.net-Pepe": ".message-body .bbWrapper",
    "trafilatura-villagersandheroes.com.forums.patchnotes": ".message-body .bbWrapper",
    "wordpress": ".epoch-comment-content",
    "firefox-nightly-blog": "#comment-list blockquote",
}
OPENING_LETTERS = 40

Layout = Callable[[Sequence[str]], str]


def saved_page(name: str, texts: Sequence[str]) -> str:
    """The page with these texts in its posts, as many as it has room for. Further posts are emptied."""
    tree = LexborHTMLParser((FOLDER / f"{name}.html").read_bytes())
    for number, body in enumerate(tree.css(POST_BODIES[name])):
        body.inner_html = paragraphs(*texts[number].split("\n\n")) if number < len(texts) else ""
    return tree.html or ""


def site_page(site: Layout, disguise: Callable[[str], str], texts: Sequence[str]) -> str:
    return html_page(disguise(f"<h1>A thread</h1>{site(texts)}"))


LAYOUTS: dict[str, list[Layout]] = {
    **{name: [partial(site_page, site, way) for way in (str, without_meaning)] for name, site in SITES.items()},
    "saved forums": [partial(saved_page, name) for name in POST_BODIES],
}


def comments(human: Sequence[Path], generated: Sequence[Path]) -> dict[str, Iterator[str]]:
    """The texts of each kind, in a fixed shuffled order. A short one is the opening sentences of a longer one."""
    pools = {}
    for label, files, short, full, fewest in (
        ("human", human, SHORT_HUMAN, HUMAN, 40),
        ("llm", generated, SHORT_GENERATED, GENERATED, 60),
    ):
        texts = [row.text for row in read_corpus(files) if row.label == label]
        random.Random(0).shuffle(texts)
        openings = (re.match(r"(?:\S+ ){9,34}\S+[.!?](?!\S)", text) for text in reversed(texts))
        pools[short] = [opening[0] for opening in openings if opening]
        pools[full] = [text for text in texts if len(text.split()) >= fewest]
    return {kind: cycle(texts) for kind, texts in pools.items()}


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def overlaps(comment: str, marks: Sequence[str]) -> bool:
    openings = [letters(paragraph)[:OPENING_LETTERS] for paragraph in comment.split("\n\n")]
    return any(
        mark[:OPENING_LETTERS] in letters(comment) or any(opening in mark for opening in openings if opening[30:])
        for mark in map(letters, marks)
        if mark[30:]
    )


def marks_on_command_line(session: Session, page: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "thread.html"
        file.write_text("\ufeff" + page, "utf-8")
        answer = json.loads(run_cli(session.daemon.home, "check", "--json", "--scan", file, check=True).stdout)
    return [passage["text"] for passage in answer["passages"] if passage["marked"]]


def marks_in_browser(session: Session, page: str) -> list[str]:
    """Marks are drawn only near the view, so their words come from asking again about what the extension sent."""
    with session.recording() as checks:
        session.browser.open(session.pages.add(page))
        shown = session.finished_scan()["marks"]
        check = max(reversed(checks()), key=lambda check: len(check["blocks"]))
    document = msgspec.convert(check["document"] | {"blocks": check["blocks"]}, Document)
    with session.daemon.connect() as client:
        [result] = client.check([document], Options(scan=True))
    if isinstance(result, InputError):
        raise result
    marked = [passage for passage in result.passages if passage.marked]
    if len(marked) != shown:
        raise click.ClickException(f"the extension counts {shown} marks, and the daemon {len(marked)}")
    texts = {block.id: block.text for block in document.blocks}
    return [texts[part.block][part.start : part.end] for passage in marked for part in passage.ranges]


def corpus_files(name: str, *stems: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    default = [CORPUS / f"{stem}.jsonl.gz" for stem in stems]
    return click.option(name, multiple=True, type=click.Path(exists=True, path_type=Path), default=default)


@click.command(help=__doc__)
@click.option("--threads", default=4, show_default=True, help="For each site. A thread has ten comments.")
@corpus_files("--human", "web_ewt", "web_hn_hiring")
@corpus_files("--generated", "persuasion_replies", "synthetic_software_reviews")
def main(threads: int, human: Sequence[Path], generated: Sequence[Path]) -> None:
    supply = comments(human, generated)
    routes = {"command line": marks_on_command_line, "Chromium": marks_in_browser}
    seen: Counter[tuple[str, str]] = Counter()
    marked: Counter[tuple[str, str, str]] = Counter()

    def report(site: str) -> None:
        for route in routes:
            cells = (f"{marked[route, site, kind]} of {seen[site, kind]}" for kind in KINDS)
            click.echo(f"{site:16}{route:14}" + "".join(f"{cell:>17}" for cell in cells))

    click.echo(f"{'Marked':30}" + "".join(f"{kind:>17}" for kind in KINDS))
    with temporary_session("chromium") as session:
        for site, layouts in LAYOUTS.items():
            for layout in islice(cycle(layouts), threads):
                texts = [next(supply[kind]) for kind in TURNS]
                page = layout(texts)
                shown = letters(LexborHTMLParser(page).text())
                posted = [(kind, text) for kind, text in zip(TURNS, texts, strict=True) if letters(text) in shown]
                seen.update((row, kind) for kind, _ in posted for row in (site, "all"))
                for route, find_marks in routes.items():
                    marks = find_marks(session, page)
                    kinds = [kind for kind, text in posted if overlaps(text, marks)]
                    marked.update((route, row, kind) for kind in kinds for row in (site, "all"))
            report(site)
    report("all")


if __name__ == "__main__":
    main()
