"""Runs the product's own pipeline over the test sources, and writes the report."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from ghostlight.engine.engine import Engine
from ghostlight.errors import InputError
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.evaluation import report, trials
from ghostlight.fitting.evaluation.plots import plot
from ghostlight.fitting.progress import Track
from ghostlight.fitting.splits import Split
from ghostlight.packs import PackInfo
from ghostlight.pipeline import Checker
from ghostlight.readers.document import Document
from ghostlight.results import Options
from ghostlight.storage import replacing, write_atomically


def evaluate(
    pack: PackInfo, engine: Engine, rows: Sequence[Row], split: Split, method_passages: int, out: Path, track: Track
) -> str:
    lone = trials.lone_passages(rows)
    if len({one.generated for one in lone if trials.is_plain(one.row)}) < 2:
        raise InputError("the test sources need both human and llm passages of 50 to 170 words")

    def judge(checker: Checker, options: Options, purpose: str) -> report.Judge:
        def run(documents: Sequence[Document]) -> list[report.Results]:
            return [result.passages for result in track(checker.run(documents, options), purpose, len(documents))]

        return run

    with Checker(pack, engine) as checker, Checker(pack, engine) as ungated:
        # A scan that clears nothing has a full check's scores and verdicts, without the cost of the three methods.
        calibration = ungated.scorer.calibration
        open_gates = structs.replace(calibration, gates=dict.fromkeys(calibration.gates, -math.inf))
        ungated.scorer = replace(ungated.scorer, calibration=open_gates)
        judges = {
            "Full check": judge(ungated, Options(scan=True), "Checking"),
            "Scan": judge(checker, Options(scan=True), "Scanning"),
        }
        results = report.LoneResults(lone, {mode: report.lone_scores(lone, one) for mode, one in judges.items()})
        judges["Scan, cautious"] = judge(checker, Options(scan=True, sensitivity="cautious"), "Scanning")
        judges["Scan, sensitive"] = judge(checker, Options(scan=True, sensitivity="sensitive"), "Scanning")
        sections = {
            "Lone passages of 50 to 170 words": report.overall_table(results),
            "Pages and mail": report.reader_table(rows, judges),
            "Each method alone": report.methods_table(
                trials.balanced_sample(lone, method_passages // 2), judge(checker, Options(), "Running the methods")
            ),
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
