"""The report as one page, which needs nothing else and can load nothing else."""

import base64
import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple, get_args

import jinja2
from markupsafe import Markup

from ghostlight.checking.records import CheckedDocument, CheckedPassage
from ghostlight.checking.session import Answer
from ghostlight.checking.summary import main_omission
from ghostlight.cli.reports import CAVEAT, METHODS, figures, tally
from ghostlight.cli.terminal import harmless, printable
from ghostlight.errors import GhostlightError
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.pages import REPORT_MARK
from ghostlight.results import Verdict
from ghostlight.storage import replacing
from ghostlight.wording import LABELS, OMISSIONS, describe_share

ASSETS = Path(__file__).with_name("assets")
_STRONG_EVIDENCE = 3
_CHUNK_CHARACTERS = 1 << 20

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=lambda value: harmless(value) if type(value) is str else value,
)
_templates.globals |= {"LABELS": LABELS, "OMISSIONS": OMISSIONS, "METHODS": METHODS, "CAVEAT": CAVEAT}
_templates.filters |= {"figures": figures, "share": describe_share}


class _Row(NamedTuple):
    name: str
    verdict: Verdict
    rank: int
    share: float
    marked: int
    checked: int
    note: str
    has_text: bool


class _Stretch(NamedTuple):
    passage: CheckedPassage | None
    """None for text that no passage covers."""
    pieces: list[tuple[str, str]]
    """Its text, each piece with the class that shades it."""


class HtmlReport:
    def __init__(self, spool: IO[str]) -> None:
        """The documents' text waits in `spool`, because the summary stands above it."""
        self._spool = spool
        self._rows: list[_Row] = []
        self._last: CheckedDocument | None = None
        self._is_shaded = self._has_methods = False

    def add(self, answer: Answer) -> None:
        item, document = answer
        text = ExtractedText(item.document).text
        name = printable(document.id)
        notes = [f"{document.sender}: {document.subject}"] if item.headers else []
        notes += [main_omission(item, document.left_out)] if document.verdict == "not_checked" else []
        notes += [f"not read: {', '.join(document.not_read)}"] if document.not_read else []
        rank = get_args(Verdict).index(document.verdict)
        counts = document.share, document.marked, document.checked
        self._rows.append(_Row(name, document.verdict, rank, *counts, "; ".join(notes), bool(text)))
        self._last = document
        self._is_shaded |= any(passage.marked and passage.sentences for passage in document.passages)
        self._has_methods |= any(passage.scores for passage in document.passages)
        if text:
            section = _templates.get_template("document.html")
            stretches = _stretches(text, document.passages)
            self._spool.write(section.render(number=len(self._rows), name=name, document=document, stretches=stretches))

    def page(self) -> Iterator[str]:
        self._spool.seek(0)
        return render_page(
            "report.html",
            ["report.js"],
            rows=self._rows,
            tally=tally(Counter(row.verdict for row in self._rows)),
            sections=map(Markup, iter(lambda: self._spool.read(_CHUNK_CHARACTERS), "")),
            last=self._last,
            is_shaded=self._is_shaded,
            has_methods=self._has_methods,
            made=datetime.now().strftime("%Y-%m-%d %H:%M"),
        )


class SavedReport(HtmlReport):
    def __init__(self, target: Path) -> None:
        """Raises GhostlightError now, before any work, if it could not be saved."""
        self._target = target
        try:
            # `check --report *.html` would take the first page for the report's name.
            if target.exists() and not _is_replaceable(target):
                raise GhostlightError(f"{printable(target)} exists, and is not a report: choose another name")
            spool = tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=target.parent)  # noqa: SIM115
        except OSError as error:
            raise GhostlightError(f"cannot write {printable(target)}: {error.strerror}") from error
        super().__init__(spool)

    def finish(self) -> None:
        with self._spool, replacing(self._target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.page())


def render_page(template: str, scripts: list[str], connect: str = "'none'", **values: object) -> Iterator[str]:
    """With its style and scripts inside it, and a policy that allows no others."""
    style = (ASSETS / "report.css").read_text("utf-8")
    script = "".join((ASSETS / name).read_text("utf-8") for name in scripts)
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; connect-src {connect}"
    return _templates.get_template(template).generate(
        mark=Markup(REPORT_MARK), policy=policy, style=Markup(style), script=Markup(script), **values
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _is_replaceable(target: Path) -> bool:
    if not target.is_file():
        return False
    with target.open("rb") as file:
        head = file.read(1_000)
    return not head or REPORT_MARK.encode() in head


def _stretches(text: str, passages: list[CheckedPassage]) -> Iterator[_Stretch]:
    place = 0
    for passage in [*passages, None]:
        if between := text[place : passage.start if passage else None].strip():
            yield _Stretch(None, [(between, "")])
        if passage:
            yield _Stretch(passage, list(_shaded(text, passage)))
            place = passage.end


def _shaded(text: str, passage: CheckedPassage) -> Iterator[tuple[str, str]]:
    """Only inside a mark: a sentence is too little to judge alone."""
    place = passage.start
    for sentence in passage.sentences or [] if passage.marked else []:
        if sentence.evidence > 0:
            end = min(sentence.end, passage.end)
            yield text[place : sentence.start], ""
            yield text[sentence.start : end], "strong" if sentence.evidence > _STRONG_EVIDENCE else "leans"
            place = end
    yield text[place : passage.end], ""
