"""An evaluation's tables, as Markdown."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ghostlight.fitting.corpus import Row
from ghostlight.fitting.evaluation import statistics, trials
from ghostlight.fitting.evaluation.statistics import DECLINED, Figure, share
from ghostlight.fitting.evaluation.trials import Lone
from ghostlight.fitting.splits import Split
from ghostlight.packs.context import Numbers
from ghostlight.readers.document import Block, Document
from ghostlight.results import DocumentResult, Scores

Run = Callable[[Sequence[Document]], list[DocumentResult]]

SEPARATION_COLUMNS = ["AUROC", "Caught at 1%", "Caught at 0.1%"]
FEWEST_IN_A_SLICE = 20
FEWEST_MAIL_WORDS = 40
FEWEST_IN_A_GENRE = 100


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "/") for cell in line) + " |" for line in lines)


def separation_row(name: str, lone: Sequence[Lone], scores: Numbers) -> list[object]:
    generated = np.array([one.generated for one in lone])
    return [name, *statistics.separation(scores, generated, [one.row.group for one in lone])]


def top_score(result: DocumentResult) -> float:
    return max((one.score for one in result.passages if one.score is not None), default=DECLINED)


def lone_scores(lone: Sequence[Lone], run: Run) -> Numbers:
    return np.array(list(map(top_score, run([one.document() for one in lone]))))


@dataclass(frozen=True)
class LoneResults:
    passages: list[Lone]
    scores: dict[str, Numbers]
    """By mode. The first is the one that the slices use."""

    def plain(self, with_sites: bool = True) -> "LoneResults":
        kept = np.array([trials.is_plain(one.row) and (with_sites or not one.row.site) for one in self.passages], bool)
        passages = list(itertools.compress(self.passages, kept))
        return LoneResults(passages, {mode: scores[kept] for mode, scores in self.scores.items()})


def overall_table(results: LoneResults) -> str:
    plain = results.plain()
    generated = sum(one.generated for one in plain.passages)
    header = f"{len(plain.passages) - generated:,} human and {generated:,} generated passages"
    rows = [separation_row(mode, plain.passages, scores) for mode, scores in plain.scores.items()]
    older = results.plain(with_sites=False)
    if 0 < len(older.passages) < len(plain.passages):
        name = f"without the sites ({len(older.passages):,} passages)"
        rows += [separation_row(f"{mode}, {name}", older.passages, scores) for mode, scores in older.scores.items()]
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
        styled = ["style: any, by a generator that the fit saw", f"style: {row.style}"]
        return styled if row.style else [f"attack: {row.attack or row.label}"]
    length = next(f"{low:3}–{high}" for low, high in [(50, 69), (70, 99), (100, 170)] if one.words <= high)
    names = [f"length: {length} words", f"genre: {row.domain or 'not stated'}", f"source: {row.source}"]
    if one.generated:
        names.append(f"generator: {(row.generator or 'unknown').split('-')[0]}")
        names += ["generator: all that the fit left out"] if split.holds_out(row.generator) else []
    return names + ([f"writer: {row.writer}"] if row.writer else [])


def methods_table(sample: Sequence[Lone], full_check: Run) -> str:
    judged = [
        (one, result.passages[0])
        for one, result in zip(sample, full_check([one.document() for one in sample]), strict=True)
    ]
    judged = [(one, result) for one, result in judged if result.scores]
    passages = [one for one, _ in judged]
    rows = [separation_row("Ghostlight's score", passages, np.array([result.score for _, result in judged]))]
    for field, name in zip(Scores.__struct_fields__, ["SPOT", "RepreGuard", "IED", "IEGD"], strict=True):
        values = np.array([getattr(result.scores, field) for _, result in judged])
        rows.append(separation_row(name, passages, -values if field == "spot" else values))
    return table([f"{len(passages):,} passages", *SEPARATION_COLUMNS[:2]], [row[:3] for row in rows])


def sentences_table(spliced: Sequence[trials.Spliced], full_check: Run) -> str:
    results = full_check([Document([Block("text", one.text)]) for one in spliced])
    found = [
        (number, sentence.evidence, (sentence.start + sentence.end) // 2 in one.generated)
        for number, (one, result) in enumerate(zip(spliced, results, strict=True))
        for passage in result.passages
        for sentence in passage.sentences or []
    ]
    if not found:
        return "This pack gives no evidence by sentence."
    numbers, evidence, generated = map(np.array, zip(*found, strict=True))
    auroc = statistics.separation(evidence, generated, numbers.tolist())[0]
    return table(["Passages", "Sentences", "AUROC"], [[len(spliced), len(found), auroc]])


def reader_table(rows: Sequence[Row], runs: dict[str, Run]) -> str:
    columns = [_reader_figures([row for row in rows if trials.is_plain(row)], run) for run in runs.values()]
    lines = [[name, figure.sample, *(column[name] for column in columns)] for name, figure in columns[0].items()]
    return table(["What a reader sees", "Sample", *runs], [line for line in lines if line[1]])


def _reader_figures(rows: Sequence[Row], run: Run) -> dict[str, Figure]:
    def checked(label: str, kind: str, fewest_words: int = 0) -> list[tuple[Row, DocumentResult]]:
        chosen = [row for row in rows if (row.label, row.kind) == (label, kind)]
        chosen = [row for row in chosen if len(row.text.split()) >= fewest_words]
        return list(zip(chosen, run([row.document() for row in chosen]), strict=True))

    def any_mark(texts: Iterable[tuple[object, DocumentResult]]) -> Figure:
        return share([result.share > 0 for _, result in texts])

    pages, mails = (
        [(row, result) for row, result in checked("human", kind) if result.verdict != "not_checked"]
        for kind in ("page", "mail")
    )
    genres: dict[str, list[tuple[Row, DocumentResult]]] = {}
    for row, result in pages + mails:
        for genre in trials.genres_of(row):
            genres.setdefault(genre, []).append((row, result))
    generated = checked("llm", "page", trials.LONE_WORDS.start)
    long_pages = trials.shuffled(list(trials.long_pages([row for row, _ in pages if row.writer != "non-native"])))
    mixed = map(trials.page_of, long_pages, trials.paragraph_pairs([row for row, _ in generated]))
    inserted, around = _marks_by_origin(run(list(mixed)))
    return {
        "Human pages or mails with any mark": any_mark(pages + mails),
        "Of those, pages": any_mark(pages),
        **{
            f"Of those, {name}": any_mark(some)
            for name, some in sorted(genres.items())
            if len(some) >= FEWEST_IN_A_GENRE
        },
        "Human pages strung to 800 words or more": any_mark(enumerate(run(list(map(trials.page_of, long_pages))))),
        "Generated pages with a mark": any_mark(generated),
        "Share of their text marked": _marked_share(generated),
        "Generated mails of 40 words or more with a mark": any_mark(checked("llm", "mail", FEWEST_MAIL_WORDS)),
        "Two generated paragraphs in a human page: marked": share(inserted),
        "Human passages marked in those pages": share(around),
    }


def _marks_by_origin(results: list[DocumentResult]) -> tuple[list[bool], list[bool]]:
    inserted: list[bool] = []
    around: list[bool] = []
    for passage in itertools.chain.from_iterable(result.passages for result in results):
        if passage.ranges[0].block.startswith("inserted"):
            inserted.append(passage.marked)
        elif not passage.reason:
            around.append(passage.marked)
    return inserted, around


def _marked_share(texts: Sequence[tuple[Row, DocumentResult]]) -> Figure:
    if not texts:
        return statistics.NOTHING
    lengths = np.array([len(row.text) for row, _ in texts])
    marked = np.array(
        [
            sum(part.end - part.start for one in result.passages if one.marked for part in one.ranges)
            for _, result in texts
        ]
    )
    groups = [row.group for row, _ in texts]
    return statistics.resampled(lambda some: marked[some].sum() / lengths[some].sum(), groups)
