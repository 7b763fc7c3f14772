"""Thresholds and human rates, from the pipeline's scores of human documents that the fit never saw."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from msgspec import structs

from ghostlight.engine.engine import Engine
from ghostlight.errors import InputError
from ghostlight.fitting.corpus import Row
from ghostlight.fitting.progress import Track
from ghostlight.packs import PackInfo
from ghostlight.packs.calibration import Calibration, Cuts, Exit, LengthBand, VoiceKind
from ghostlight.packs.context import ContextRule, Numbers
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import split_passages
from ghostlight.pipeline import Checker
from ghostlight.readers.document import Kind
from ghostlight.results import MethodRange, Options

GATE_SHARES: dict[Kind, float] = {"page": 0.15, "mail": 0.5}
"""The share of human passages that a scan sends on to the model. Mail is short, so it can afford more."""
GATE_SAMPLE = 1500
BAND_STARTS = (0, 40, 70)
FEWEST_IN_A_SAMPLE = 100
FEWEST_PASSAGES = 1000
"""Fewer cannot show how rare a mark is: the rates that we state start at 1 in 100 whole documents."""
VOICE_SIZES = (1, 2, 4, 8, 16)
FEWEST_PASSAGES_A_MEAN = 4
STANDARD_RATES: dict[VoiceKind, float] = {"page": 0.004, "mail": 0.005, "comment": 0.0008}
"""Below the 1 in 100 and 1 in 1,000 that we state, because the next source is often harder than these."""
CAUTIOUS_FACTOR = 0.1
TAIL_SHARES = (0.01, 0.1)
LOWEST_MEAN_CUT = 1.0
"""Few sites have long documents, and those few can make a faint lean look rare."""


@dataclass(frozen=True)
class HumanText:
    scores: Numbers
    words: list[int]
    source: str
    group: str
    kind: Kind


def uncalibrated(
    fusion: list[float],
    estimate: list[float],
    methods: dict[str, MethodRange],
    layers: tuple[int, ...] = (),
    exits: Sequence[Exit] = (),
    company: float | None = None,
) -> Calibration:
    """It gives scores, and marks nothing."""
    return Calibration(
        layers=layers,
        fusion=fusion,
        estimate=estimate,
        exits=list(exits),
        company=company,
        gates=dict.fromkeys(GATE_SHARES, -math.inf),
        bands=[LengthBand(0, [0], [1])],
        cuts=dict.fromkeys(STANDARD_RATES, Cuts([1], [math.inf], [math.inf])),
        methods=methods,
    )


def require_enough(rows: Sequence[Row]) -> None:
    passages = (passage for row in rows for passage in split_passages(row.document()) if not passage.reason)
    if (count := sum(1 for _ in itertools.islice(passages, FEWEST_PASSAGES))) < FEWEST_PASSAGES:
        raise InputError(
            f"the calibration sources have {count:,} human passages, "
            f"and it takes {FEWEST_PASSAGES:,} to show that a pack marks at most 1 in 100 human texts"
        )


def calibrate(pack: PackInfo, scorer: Scorer, engine: Engine, rows: Sequence[Row], track: Track) -> Scorer:
    scorer = with_calibration(scorer, gates=_gates(scorer, rows))
    texts = score_texts(pack, scorer, engine, rows, track)
    cuts = {kind: voice_cuts(texts, kind, scorer.rules.context) for kind in STANDARD_RATES}
    return with_calibration(
        scorer,
        bands=length_bands(texts),
        cuts={kind: runs for kind, (runs, _) in cuts.items()},
        mean_cuts={kind: means for kind, (_, means) in cuts.items()},
    )


def with_calibration(scorer: Scorer, **changes: object) -> Scorer:
    return replace(scorer, calibration=structs.replace(scorer.calibration, **changes))


def score_texts(pack: PackInfo, scorer: Scorer, engine: Engine, rows: Sequence[Row], track: Track) -> list[HumanText]:
    """With and without company, since a full check keeps the higher score."""
    runs = []
    for variant in (with_calibration(scorer, company=None), scorer)[: 1 if scorer.calibration.company is None else 2]:
        with Checker(pack, engine, variant) as checker:
            results = track(checker.run(map(Row.document, rows), Options(scan=True)), "Calibrating", len(rows))
            runs.append([[one for one in result.passages if one.score is not None] for result in results])
    return [
        HumanText(
            np.max([[one.score for one in passages] for passages in variants], axis=0),
            [one.word_count for one in variants[0]],
            row.source,
            str(row.group),
            row.kind,
        )
        for row, *variants in zip(rows, *runs, strict=True)
        if variants[0]
    ]


def _gates(scorer: Scorer, rows: Sequence[Row]) -> dict[Kind, float]:
    sample = rows[:: -(-len(rows) // GATE_SAMPLE)]
    passages = (one for row in sample for one in split_passages(row.document(), None, scorer.rules.passages))
    first_stages = [scorer.first_stage(passage.text) for passage in passages if not passage.reason]
    return {kind: round(float(np.quantile(first_stages, 1 - share)), 3) for kind, share in GATE_SHARES.items()}


def length_bands(texts: Sequence[HumanText]) -> list[LengthBand]:
    scores, words = np.concatenate([text.scores for text in texts]), np.concatenate([text.words for text in texts])
    bands = []
    for start, end in itertools.pairwise([*BAND_STARTS, math.inf]):
        inside = scores[(start <= words) & (words < end)]
        falling = np.sort(inside if len(inside) >= FEWEST_IN_A_SAMPLE else scores)[::-1]
        ranks = np.unique(np.geomspace(1, len(falling), 60).round().astype(int))[::-1]
        # Counting one more keeps the rate honest at the top: no score is rarer than the sample can show.
        rates = (ranks + 1) / (len(falling) + 1)
        bands.append(LengthBand(int(start), falling[ranks - 1].round(3).tolist(), rates.round(6).tolist()))
    return bands


def voice_cuts(texts: Sequence[HumanText], kind: VoiceKind, rule: ContextRule) -> tuple[Cuts, Cuts]:
    """For runs and for means, which share the rate. Any human text stands in for a comment."""
    samples = [_voices(texts, kind, size) for size in VOICE_SIZES]
    rate = STANDARD_RATES[kind]

    def measured(statistic: Callable[[Numbers], Numbers]) -> list[Numbers]:
        return [np.array([statistic(scores).max() for scores in sample]) for sample in samples]

    runs, means = measured(rule.run_strength), measured(rule.voice_mean)

    def at(rate: float) -> tuple[list[float], list[float]]:
        has_mean = np.array(VOICE_SIZES) >= FEWEST_PASSAGES_A_MEAN
        # The two tests mostly catch the same texts, so each can have more than half of the rate.
        rates = np.where(has_mean, 0.7 * rate, rate)
        run_cuts = np.maximum.accumulate(list(map(tail_cut, runs, rates)))
        mean_cuts = np.where(has_mean, list(map(tail_cut, means, rates)), run_cuts).clip(min=LOWEST_MEAN_CUT)
        return run_cuts.round(3).tolist(), mean_cuts.round(3).tolist()

    standard, cautious = at(rate), at(rate * CAUTIOUS_FACTOR)
    return Cuts(list(VOICE_SIZES), standard[0], cautious[0]), Cuts(list(VOICE_SIZES), standard[1], cautious[1])


def _voices(texts: Sequence[HumanText], kind: VoiceKind, size: int) -> list[Numbers]:
    """Stretches of so many passages of real documents: of this kind, else of any, else strung from one source."""
    ordered = sorted(texts, key=lambda text: (text.source, text.group))
    of_kind = [text for text in ordered if text.kind == kind]
    document, source = attrgetter("source", "group"), attrgetter("source")
    for some, key in ((of_kind, document), (ordered, document), (ordered, source)):
        wholes = [np.concatenate([text.scores for text in alike]) for _, alike in itertools.groupby(some, key)]
        found = [whole[start : start + size] for whole in wholes for start in range(0, len(whole) - size + 1, size)]
        if len(found) >= 3 * FEWEST_IN_A_SAMPLE:
            break
    return found or wholes


def tail_cut(values: Numbers, rate: float) -> float:
    """The value that `rate` of the population exceeds, from an exponential fit to the sample's top hundred or so.

    A plain quantile so far out would rest on one or two passages.
    """
    shoulder = np.quantile(values, 1 - np.clip(FEWEST_IN_A_SAMPLE / len(values), *TAIL_SHARES))
    # Strictly above, because many values lie exactly on the context rule's floor.
    excess = values[values > shoulder] - shoulder
    return float(shoulder + (excess.mean() * max(0, math.log(len(excess) / len(values) / rate)) if len(excess) else 0))
