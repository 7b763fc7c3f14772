"""Answers with chosen verdicts, for testing reports without a model."""

from ghostlight.checking.records import record
from ghostlight.checking.session import Answer
from ghostlight.readers.document import Block, Document, Range
from ghostlight.readers.item import Item
from ghostlight.results import DocumentResult, PassageResult


def answer(name, verdicts, texts=None, **fields):
    """One passage a verdict, each a block of its own. `fields` go to every passage."""
    texts = texts or [f"Paragraph {number}." for number in range(len(verdicts))]
    item = Item(name, Document([Block(str(number), text) for number, text in enumerate(texts)]), file=name)
    passages = [
        PassageResult(n, [Range(str(n), 0, len(texts[n]))], verdict, verdict == "likely_ai", word_count=50, **fields)
        for n, verdict in enumerate(verdicts)
    ]
    return Answer(item, record(item, DocumentResult(passages, {}, 40), "a-pack", "standard"))
