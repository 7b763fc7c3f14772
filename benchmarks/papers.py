"""Each paper's own setting on our surrogate, beside the paper's figure.

    python -m benchmarks.papers CORPUS_FOLDER

The folder holds web_wiki, mail_aeslc, detectrl, repreguard and xsum_gpt2, as .jsonl.gz.
"""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

import click
import numpy as np
from llama_cpp import Llama

from ghostlight.cli.fitting import track
from ghostlight.engine.catalogue import DEFAULT_SURROGATE, QUANTISATIONS, Models, Surrogate
from ghostlight.engine.engine import Engine
from ghostlight.engine.install import install_pack
from ghostlight.engine.reading import WholePass
from ghostlight.fitting import methods
from ghostlight.fitting.corpus import Row, read_rows
from ghostlight.fitting.evaluation.report import table
from ghostlight.fitting.evaluation.statistics import auroc
from ghostlight.fitting.evaluation.trials import shuffled
from ghostlight.fitting.methods import whole_passes
from ghostlight.methods import repreguard, spot
from ghostlight.methods.threshold import best_threshold
from ghostlight.passages.normalise import normalise

CONTINUATION_TOKENS = 40
REPREGUARD_WORDS = 190  # about the paper's 256 tokens
FOLDS = 5

Line = tuple[str, str, str]


class PaperRow(Row):
    part: str = ""
    cut_prefix: str = ""


def read_whole(surrogate: Surrogate, texts: list[str]) -> list[WholePass]:
    install_pack(Models(surrogate))
    with Engine(Models(surrogate)) as engine:
        return whole_passes(texts, engine, track)


def human_and_greedy(generator: Llama, rows: list[PaperRow], count: int) -> tuple[list[str], list[str]]:
    """The same 24 tokens of context, continued for 40 by the writer and by the surrogate."""
    length = spot.CONTEXT_TOKENS + CONTINUATION_TOKENS
    tokenised = (generator.tokenize(normalise(row.text).encode(), add_bos=False) for row in shuffled(rows))
    human = [tokens[:length] for tokens in islice((one for one in tokenised if len(one) >= length), count)]
    greedy = []
    for tokens in track(human, "Generating", len(human)):
        context = tokens[: spot.CONTEXT_TOKENS]
        written = generator.generate([generator.token_bos(), *context], top_k=1, temp=0, repeat_penalty=1)
        greedy.append([*context, *islice(written, CONTINUATION_TOKENS)])
    first, second = ([generator.detokenize(one).decode(errors="ignore") for one in side] for side in (human, greedy))
    return first, second


def spot_lines(sources: dict[str, list[PaperRow]], count: int) -> Iterator[Line]:
    """The unquantised surrogate writes, and each quantisation scores, as in the paper's Table 14."""
    generator = Llama(
        str(install_pack(Models(Surrogate(DEFAULT_SURROGATE.name, "BF16")))[0]),
        n_ctx=256,
        n_threads=1,
        n_threads_batch=1,
        verbose=False,
    )
    for source, genre, paper in [("web_wiki", "Wikipedia", "14 to 103"), ("mail_aeslc", "mail", "8.5 to 119")]:
        human, greedy = human_and_greedy(generator, sources[source], count)
        for quantisation in QUANTISATIONS:
            wholes = read_whole(Surrogate(DEFAULT_SURROGATE.name, quantisation), human + greedy)
            scores = [spot.originality(whole.ranks, whole.vocabulary_size) for whole in wholes]
            person, machine = mean(scores[: len(human)]), mean(scores[len(human) :])
            ratio = person / machine if machine else math.inf
            yield (
                f"SPOT, human / greedy, {genre}, {quantisation}",
                f"{person:.3f} / {machine:.5f} = {ratio:,.0f}",
                paper,
            )


def repreguard_lines(sources: dict[str, list[PaperRow]], pairs: int) -> Iterator[Line]:
    def sides(rows: list[PaperRow]) -> list[list[WholePass]]:
        """Generated, then human. Sorting by genre pairs like with like."""
        chosen = ([row for row in shuffled(rows) if row.label == label][:pairs] for label in ("llm", "human"))
        ordered = (sorted(side, key=lambda row: str(row.domain)) for side in chosen)
        texts = (
            [" ".join((f"{row.cut_prefix} {row.text}").split()[:REPREGUARD_WORDS]) for row in side] for side in ordered
        )
        return [read_whole(DEFAULT_SURROGATE, side) for side in texts]

    def scores(side: list[WholePass]) -> list[float]:
        return [repreguard.represcore(whole.layer_means, directions) for whole in side]

    tested = {row.group for row in sources["repreguard"]}
    fit = sides([row for row in sources["detectrl"] if row.group not in tested])
    directions = methods.fit_directions(*fit)
    threshold = best_threshold(*map(scores, fit))
    test = sides([row for row in sources["repreguard"] if row.part.endswith("256")])
    values = np.concatenate([scores(side) for side in test])
    generated = np.arange(len(values)) < len(test[0])
    yield "RepreGuard, AUROC", f"{100 * auroc(values, generated):.1f}", "94.9 (92.9 at 256 tokens)"
    yield "RepreGuard, accuracy at the fitted threshold", f"{np.mean((values > threshold) == generated):.1%}", "-"


def entropy_lines(rows: list[PaperRow]) -> Iterator[Line]:
    """Cross-validated, with the two texts of a pair in one fold. The tables are rebuilt for each fold."""
    texts = np.array([" ".join((row.cut_prefix + row.text).split()) for row in rows], object)
    generated = np.array([row.label == "llm" for row in rows])
    folds = np.unique([row.group for row in rows], return_inverse=True)[1] % FOLDS
    said = np.zeros((2, len(rows)), bool)
    for held in (folds == fold for fold in range(FOLDS)):
        for answers, detector in zip(
            said, methods.fit_entropy_detectors(list(texts[~held]), generated[~held], 0), strict=True
        ):
            answers[held] = [detector.score(text) > 0.5 for text in texts[held]]
    for name, answers, paper in zip(("IED", "IEGD"), said, ("-", "92.6%"), strict=True):
        yield f"{name}, accuracy on XSum against GPT-2", f"{np.mean(answers == generated):.1%}", paper


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--prompts", default=25, show_default=True, help="For SPOT, in each genre.")
@click.option("--pairs", default=100, show_default=True, help="For RepreGuard, to fit and again to test.")
def main(corpus: Path, prompts: int, pairs: int) -> None:
    names = ("web_wiki", "mail_aeslc", "detectrl", "repreguard", "xsum_gpt2")
    sources = {name: list(read_rows(corpus / f"{name}.jsonl.gz", PaperRow)) for name in names}
    lines = [*spot_lines(sources, prompts), *repreguard_lines(sources, pairs), *entropy_lines(sources["xsum_gpt2"])]
    click.echo(table(["Setting", "Ours", "Paper"], lines))


if __name__ == "__main__":
    main()
