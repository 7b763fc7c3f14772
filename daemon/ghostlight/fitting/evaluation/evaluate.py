"""Runs the product's own pipeline over the test sources, and writes the report."""

import math
from collections.abc import Sequence
from pathlib import Path

from ghostlight.engine.engine import Engine
from ghostlight.errors import InputError
from ghostlight.fitting.calibrate import with_calibration
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.evaluation import report, trials
from ghostlight.fitting.evaluation.plots import plot
from ghostlight.fitting.progress import Track
from ghostlight.fitting.splits import Split
from ghostlight.packs import PackInfo
from ghostlight.packs.scorer import Scorer
from ghostlight.pipeline import Checker
from ghostlight.results import Options
from ghostlight.storage import replacing, write_atomically


def evaluate(
    pack: PackInfo, engine: Engine, rows: Sequence[Row], split: Split, method_passages: int, out: Path, track: Track
) -> str:
    lone = trials.lone_passages(rows)
    if len({one.generated for one in lone if trials.is_plain(one.row)}) < 2:
        raise InputError("the test sources need both human and llm passages of 50 to 170 words")

    def runner(checker: Checker, options: Options, purpose: str) -> report.Run:
        return lambda documents: list(track(checker.run(documents, options), purpose, len(documents)))

    scorer = Scorer.load(pack)
    # A scan with no gate and no company has a full check's scores, without the cost of the three methods.
    thorough = with_calibration(scorer, gates=dict.fromkeys(scorer.calibration.gates, -math.inf), company=None)
    with Checker(pack, engine, scorer) as checker, Checker(pack, engine, thorough) as ungated:
        runs = {
            "Full check": runner(ungated, Options(scan=True), "Checking"),
            "Scan": runner(checker, Options(scan=True), "Scanning"),
        }
        results = report.LoneResults(lone, {mode: report.lone_scores(lone, run) for mode, run in runs.items()})
        for sensitivity in ("cautious", "sensitive"):
            runs[f"Scan, {sensitivity}"] = runner(checker, Options(True, sensitivity), "Scanning")
        full_check = runner(checker, Options(), "Running the methods")
        sections = {
            "Lone passages of 50 to 170 words": report.overall_table(results),
            "Pages and mail": report.reader_table(rows, runs),
            "Sentences of spliced passages": report.sentences_table(
                trials.spliced_passages(lone, method_passages), full_check
            ),
            "Each method alone": report.methods_table(trials.balanced_sample(lone, method_passages // 2), full_check),
            "Lone passages by slice, in a full check": report.slice_table(results, split),
        }
    text = "\n\n".join(
        [
            f"# Evaluation of {pack.name}",
            f"Written by `ghostlight evaluate`. Brackets hold 95% intervals. Test sources: {_sources(rows)}.",
            "![ROC curves and score distributions](evaluation.png)",
            *(f"## {title}\n\n{body}" for title, body in sections.items()),
        ]
    )
    write_atomically(out / "evaluation.md", f"{text}\n".encode())
    with replacing(out / "evaluation.png") as draft:
        plot(results.plain(), draft)
    return text


def _sources(rows: Sequence[Row]) -> str:
    return ", ".join(sorted({row.source for row in rows}))
