"""Pages to time, from sources that the pack never saw: how much a scan clears depends on that."""

import itertools
from pathlib import Path

from ghostlight import packs
from ghostlight.fitting import splits
from ghostlight.fitting.corpus import read_corpus
from ghostlight.fitting.evaluation import trials
from ghostlight.passages.splitting import split_passages
from ghostlight.readers.document import Block, Document
from ghostlight.readers.html import html_document

GENERATED_ONE_IN = 10


class Workload:
    """A page is its text, with a blank line between paragraphs."""

    def __init__(self, corpus: Path, saved_pages: Path | None) -> None:
        split = splits.read_split(packs.find_pack(packs.DEFAULT_PACK).folder / splits.FILE)
        rows = [row for row in splits.unseen(read_corpus([corpus]), split) if row.kind == "page" and not row.writer]

        def strung(label: str) -> list[str]:
            pages = trials.long_pages([row for row in rows if row.label == label and trials.is_plain(row)])
            return trials.shuffled(["\n\n".join(row.text for row in page) for page in pages])

        files = sorted(saved_pages.glob("*.html")) if saved_pages else []
        sources = (file.read_text("utf-8", "replace") for file in files if ".expected" not in file.name)
        saved = [html_document(source).blocks for source in sources]
        self.human = ["\n\n".join(block.text for block in blocks if not block.hint) for blocks in saved] + strung(
            "human"
        )
        self.generated = strung("llm")

    def browsing(self, count: int) -> list[str]:
        generated = count // GENERATED_ONE_IN
        return trials.shuffled(self.human[: count - generated] + self.generated[:generated])


def judged_texts(pages: list[str]) -> list[str]:
    """What a peer is given: the passages that Ghostlight judges, already cut and normalised."""
    passages = itertools.chain.from_iterable(split_passages(Document([Block("text", page)])) for page in pages)
    return [passage.text for passage in passages if not passage.reason]
