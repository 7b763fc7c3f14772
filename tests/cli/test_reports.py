import io
import sys

import pytest

from ghostlight.cli import progress
from ghostlight.cli.reports.readable import ReadableReport, rarity
from ghostlight.readers.document import Block, Document, Range
from ghostlight.readers.inputs import Item
from ghostlight.results import PassageResult


@pytest.mark.parametrize(
    ("rate", "words"),
    [
        (0.0004, "Fewer than 1 in 2,000"),
        (0.001, "Fewer than 1 in 900"),
        (0.013, "Fewer than 1 in 70"),
        (0.041, "About 5 in 100"),
        (0.0, "Fewer than 1 in 900,000"),
    ],
)
def test_rarity_never_overstates(rate, words):
    assert rarity(rate) == words


def test_a_long_document_lists_only_its_marks(capsys):
    blocks = [Block(str(number), f"Paragraph {number}.") for number in range(30)]
    results = [
        PassageResult(
            index, [Range(block.id, 0, len(block.text))], "likely_ai" if index == 20 else "no_sign", index == 20
        )
        for index, block in enumerate(blocks)
    ]
    for show_all, listed in [(False, 1), (True, 30)]:
        ReadableReport(show_all).add(Item("long", Document(blocks)), results)
        assert capsys.readouterr().out.count("Paragraph ") == listed


def test_a_document_that_is_not_checked_says_why(capsys):
    results = [
        PassageResult(0, [Range("0", 0, 5)], "not_checked", reason="too_short"),
        PassageResult(1, [Range("0", 7, 30)], "not_checked", reason="language"),
    ]
    ReadableReport(False).add(Item("a", Document([Block("0", "Titre\n\nUn paragraphe français.")])), results)
    assert "Not checked: not English" in capsys.readouterr().out


def test_quick_work_shows_no_progress_and_long_work_does(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress.Progress() as quick:
        quick.show("Quick", 0.5)
    monkeypatch.setattr(progress, "_LINE_SECONDS", 0)
    with progress.Progress() as long:
        long.show("Long", 0.5)
    assert sys.stderr.getvalue() == "Long: 50%\n"
