"""An evaluation's tables, as Markdown."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ghostlight.fitting.corpus import Row
from ghostlight.fitting.evaluation import statistics, trials
from ghostlight.fitting.evaluation.statistics import DECLINED, Figure, share
from ghostlight.fitting.evaluation.trials import Lone
from ghostlight.fitting.examples import Numbers
from ghostlight.fitting.splits import Split
from ghostlight.readers.document import Document
from ghostlight.results import PassageResult, Scores

Results = list[PassageResult]
Judge = Callable[[Sequence[Document]], list[Results]]

SEPARATION_COLUMNS = ["AUROC", "Caught at 1%", "Caught at 0.1%"]
FEWEST_IN_A_SLICE = 20
FEWEST_MAIL_WORDS = 60


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "/") for cell in line) + " |" for line in lines)


def separation_row(name: str, lone: Sequence[Lone], scores: Numbers) -> list[object]:
    generated = np.array([one.generated for one in lone])
    return [name, *statistics.separation(scores, generated, [one.row.group for one in lone])]


def lone_scores(lone: Sequence[Lone], judge: Judge) -> Numbers:
    judged = judge([one.document() for one in lone])
    return np.array(
        [max((one.score for one in results if one.score is not None), default=DECLINED) for results in judged]
    )


@dataclass(frozen=True)
class LoneResults:
    passages: list[Lone]
    scores: dict[str, Numbers]
    """By mode. The first is the one that the slices use."""

    def plain(self) -> "LoneResults":
        kept = np.array([trials.is_plain(one.row) for one in self.passages], bool)
        passages = list(itertools.compress(self.passages, kept))
        return LoneResults(passages, {mode: scores[kept] for mode, scores in self.scores.items()})


def overall_table(results: LoneResults) -> str:
    plain = results.plain()
    generated = sum(one.generated for one in plain.passages)
    header = f"{len(plain.passages) - generated:,} human and {generated:,} generated passages"
    rows = [separation_row(mode, plain.passages, scores) for mode, scores in plain.scores.items()]
    return table([header, *SEPARATION_COLUMNS], rows)


def slice_table(results: LoneResults, split: Split) -> str:
    """Every slice is measured at the two cuts of the whole test, as a user would meet it."""
    scores = next(iter(results.scores.values()))
    generated = np.array([one.generated for one in results.passages])
    cuts = [statistics.cut_at(scores[~generated], rate) for rate in (0.01, 0.001)]
    slices: dict[str, list[int]] = {}
    for number, one in enumerate(results.passages):
        for name in _slices_of(one, split):
            slices.setdefault(name, []).append(number)

    def row(name: str, members: list[int]) -> list[object]:
        inside = np.isin(np.arange(len(scores)), members)
        machine, person = scores[inside & generated], scores[inside & ~generated]
        # A slice of one label is set against all of the other.
        compared = inside | (~generated if not len(person) else generated if not len(machine) else False)
        auroc = f"{statistics.auroc(scores[compared], generated[compared]):.1%}"
        shares = [share((side > cut).tolist()) for side, cut in [*((machine, cut) for cut in cuts), (person, cuts[0])]]
        return [name, f"{len(person)} / {len(machine)}", auroc, *shares]

    rows = [row(name, members) for name, members in sorted(slices.items()) if len(members) >= FEWEST_IN_A_SLICE]
    return table(["Slice", "Human / generated", *SEPARATION_COLUMNS, "False alarms at the 1% cut"], rows)


def _slices_of(one: Lone, split: Split) -> list[str]:
    row = one.row
    if not trials.is_plain(row):
        return [f"attack: {row.attack or row.label}"]
    length = next(f"{low:3}–{high}" for low, high in [(50, 69), (70, 99), (100, 170)] if one.words <= high)
    names = [f"length: {length} words", f"genre: {row.domain or 'not stated'}", f"source: {row.source}"]
    if one.generated:
        names.append(f"generator: {(row.generator or 'unknown').split('-')[0]}")
        names += ["generator: all that the fit left out"] if split.holds_out(row.generator) else []
    return names + ([f"writer: {row.writer}"] if row.writer else [])


def methods_table(sample: Sequence[Lone], full_check: Judge) -> str:
    judged = [
        (one, results[0]) for one, results in zip(sample, full_check([one.document() for one in sample]), strict=True)
    ]
    judged = [(one, result) for one, result in judged if result.scores]
    passages = [one for one, _ in judged]
    rows = [separation_row("Ghostlight's score", passages, np.array([result.score for _, result in judged]))]
    for field, name in zip(Scores.__struct_fields__, ["SPOT", "RepreGuard", "IED", "IEGD"], strict=True):
        values = np.array([getattr(result.scores, field) for _, result in judged])
        rows.append(separation_row(name, passages, -values if field == "spot" else values))
    return table([f"{len(passages):,} passages", *SEPARATION_COLUMNS[:2]], [row[:3] for row in rows])


def reader_table(rows: Sequence[Row], judges: dict[str, Judge]) -> str:
    columns = [_reader_figures([row for row in rows if trials.is_plain(row)], judge) for judge in judges.values()]
    lines = [[name, figure.sample, *(column[name] for column in columns)] for name, figure in columns[0].items()]
    return table(["What a reader sees", "Sample", *judges], [line for line in lines if line[1]])


def _reader_figures(rows: Sequence[Row], judge: Judge) -> dict[str, Figure]:
    def of(label: str, kind: str) -> list[Row]:
        return [row for row in rows if (row.label, row.kind) == (label, kind)]

    def any_mark(documents: Iterable[Document], skip_declined: bool = True) -> Figure:
        judged = judge(list(documents))
        counted = [results for results in judged if not skip_declined or any(not one.reason for one in results)]
        return share([any(one.marked for one in results) for results in counted])

    def documents(rows: Iterable[Row]) -> list[Document]:
        return [row.document() for row in rows]

    native, learners = ([row for row in of("human", "page") if (row.writer == "non-native") == side] for side in (0, 1))
    generated = [row for row in of("llm", "page") if len(row.text.split()) >= trials.LONE_WORDS.start]
    mails = [row for row in of("llm", "mail") if len(row.text.split()) >= FEWEST_MAIL_WORDS]
    long_pages = list(trials.long_pages(native))
    pairs = list(trials.paragraph_pairs(generated))
    mixed = list(map(trials.page_of, trials.shuffled(long_pages), pairs))
    inserted, around = _marks_by_origin(judge(mixed))
    return {
        "Human pages with any mark": any_mark(documents(native)),
        "The same, strung into pages of 800 words": any_mark(map(trials.page_of, long_pages)),
        "Non-native writers' pages with any mark": any_mark(documents(learners)),
        "Generated pages with a mark": any_mark(documents(generated), skip_declined=False),
        "Share of their text marked": _marked_share(generated, judge(documents(generated))),
        "Two generated paragraphs in a human page: marked": share(inserted),
        "Human passages marked in those pages": share(around),
        "Human mails with a mark": any_mark(documents(of("human", "mail"))),
        "Generated mails of 60 words or more with a mark": any_mark(documents(mails), skip_declined=False),
    }


def _marks_by_origin(judged: list[Results]) -> tuple[list[bool], list[bool]]:
    inserted: list[bool] = []
    around: list[bool] = []
    for result in itertools.chain.from_iterable(judged):
        if result.ranges[0].block.startswith("inserted"):
            inserted.append(result.marked)
        elif not result.reason:
            around.append(result.marked)
    return inserted, around


def _marked_share(rows: Sequence[Row], judged: list[Results]) -> Figure:
    if not rows:
        return statistics.NOTHING
    lengths = np.array([len(row.text) for row in rows])
    marked = np.array(
        [sum(part.end - part.start for one in results if one.marked for part in one.ranges) for results in judged]
    )
    return statistics.resampled(lambda some: marked[some].sum() / lengths[some].sum(), [row.group for row in rows])
