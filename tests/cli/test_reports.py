import io
import json
import sys

import pytest

from ghostlight.checking.records import record
from ghostlight.checking.session import Answer
from ghostlight.cli import progress
from ghostlight.cli.reports.data import JsonReport, Threshold
from ghostlight.cli.reports.readable import ReadableReport
from ghostlight.readers.document import Block, Document, Range
from ghostlight.readers.item import Item
from ghostlight.results import DocumentResult, PassageResult, Sentence
from tests.answers import answer


def test_a_long_document_lists_only_its_marks(capsys):
    for show_all, listed in [(False, 1), (True, 30)]:
        ReadableReport(show_all).add(answer("long", ["no_sign"] * 20 + ["likely_ai"] + ["no_sign"] * 9))
        assert capsys.readouterr().out.count(" Paragraph ") == 2 * listed


@pytest.mark.parametrize(
    ("verdicts", "title", "explanation"),
    [
        (["likely_ai"] * 2 + ["no_sign"] * 14, "Likely written by a language model, in part", "2 of 16"),
        (["likely_ai"] * 16, "Likely written by a language model throughout", "16 of 16"),
        (["likely_ai"], "Likely written by a language model", "1 of 1"),
        (["possibly_ai", "no_sign"], "Possibly written by a language model, in part", "not high enough for a mark"),
    ],
)
def test_the_wording_tells_a_part_from_the_whole(verdicts, title, explanation):
    wording = answer("a", verdicts).document.wording
    assert wording.title == title
    assert explanation in wording.explanation


def test_a_row_that_is_not_checked_says_why(capsys):
    item = Item("a", Document([Block("0", "Un paragraphe français.")]), number=1)
    result = DocumentResult([], {"too_short": 1, "language": 30}, 40)
    ReadableReport(False).add(Answer(item, record(item, result, "a-pack", "standard")))
    assert capsys.readouterr().out.split() == ["not", "checked", "a", "(not", "English)"]


def test_sentences_have_the_offsets_of_their_passages(capsys):
    item = Item("a", Document([Block("a", "😀 One."), Block("b", "code"), Block("c", "Two. Three.")]))
    sentences = [Sentence("a", 2, 6, 1.0), Sentence("c", 0, 4, -1.0), Sentence("c", 5, 11, 4.0)]
    passage = PassageResult(0, [Range("a", 0, 6), Range("c", 0, 11)], "likely_ai", sentences=sentences)
    JsonReport().add(Answer(item, record(item, DocumentResult([passage], {}, 40), "a-pack", "standard")))
    found = [
        [
            (each["text"][s["start"] - each["start"] : s["end"] - each["start"]], s["evidence"])
            for s in each["sentences"]
        ]
        for each in json.loads(capsys.readouterr().out)["passages"]
    ]
    assert found == [[("One.", 1.0)], [("Two.", -1.0), ("Three.", 4.0)]]


@pytest.mark.parametrize(("level", "lines"), [("likely_ai", 1), ("possibly_ai", 2)])
def test_a_threshold_names_each_passage_that_reaches_it(capsys, level, lines):
    threshold = Threshold(level)
    threshold.add(answer("a", ["no_sign", "possibly_ai", "likely_ai"]))
    threshold.finish()
    found = capsys.readouterr().err.splitlines()
    assert (len(found), found[-1]) == (lines, "a:1: likely AI (paragraph 3): Paragraph 2.")


def test_quick_work_shows_no_progress_and_long_work_does(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress.Progress() as quick:
        quick.show("Quick", 0.5)
    monkeypatch.setattr(progress, "_LINE_SECONDS", 0)
    with progress.Progress() as long:
        long.show("Long", 0.5)
    assert sys.stderr.getvalue() == "Long: 50%\n"
