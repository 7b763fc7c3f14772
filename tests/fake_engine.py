"""An engine that answers with chosen scores, and a pack that passes them through.

`python -m tests.fake_engine ARGUMENTS` is the `ghostlight` command with this engine.
"""

import re

import numpy as np

from ghostlight.engine.reading import Device, JudgeReading, Reading, TokenLogits, WholePass, settling_exit
from ghostlight.fitting.calibrate import with_calibration
from ghostlight.packs import ngrams
from ghostlight.packs.calibration import Cuts, Exit, LengthBand
from ghostlight.packs.context import ContextRule
from ghostlight.packs.manifest import shipped_pack
from ghostlight.packs.rules import Rules
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import PassageRules

EXITS = 3
CLEAR, ACCEPT, ACCEPT_IN_COMPANY = -2, 9, 3
STANDARD_CUT, CAUTIOUS_CUT, COMMENT_CUT, MEAN_CUT, POSSIBLY_CUT = 5, 8, 7, 1.4, 2

FILLER = (
    "and then we walked down to the river with the others, where the boats had been drawn up for the winter. Nobody "
    "there could tell us when the ferry would run again, so we sat on the wall and ate what was left of the bread."
)
_CHOSEN = re.compile(r"Scores ([-\d.]+(?: then [-\d.]+)*)(?: from ([-\d.]+))?,")


def paragraph(*logits, first_stage=None, words=None):
    """Prose that gets these logits at the exits, the last one repeated. By default it passes the gate."""
    start = "" if first_stage is None else f" from {first_stage}"
    text = f"Scores {' then '.join(map(str, logits))}{start}, {FILLER}"
    return " ".join(text.split()[:words]).rstrip(".") + "."


def chosen_logits(text):
    found = _CHOSEN.search(text)
    logits = [float(logit) for logit in found[1].split(" then ")] if found else [-5.0]
    return (logits + logits[-1:] * EXITS)[:EXITS]


class FakeEngine:
    pid = notice = None
    hardware = Device("Fake", is_gpu=False, lanes=2, batch=1)
    device = hardware.name

    def __init__(self, *_, **__):
        self.judged, self.explained = [], []

    def start(self):
        return self.hardware

    def stop(self):
        pass

    def judge(self, asks, priority="visible"):
        readings = []
        for ask in asks:
            logits = chosen_logits(ask.text)
            logits = logits[: settling_exit(logits, ask.bounds) + 1]
            ends = np.array([word.end() for word in re.finditer(rb"\S+", ask.text.encode())], np.uint16)
            tokens = TokenLogits(ends, np.full(len(ends), logits[-1], np.float32)) if ask.tokens else None
            readings.append(JudgeReading(tuple(logits), tokens))
            self.judged.append((ask.text, len(logits)))
        return readings

    def read(self, asks, priority="visible"):
        self.explained += [ask.text for ask in asks]
        return [Reading(np.zeros(0), _whole_pass(ask.text)) for ask in asks]


def _whole_pass(text):
    pieces, states = re.findall(rb" ?\S+", text.encode()), np.zeros((30, 576), np.float32)
    return WholePass(pieces, np.arange(len(pieces), dtype=np.int32), 49152, states, states)


class ChosenScorer(Scorer):
    """Its score is the judge's logit, and its cuts are the constants above."""

    def first_stage(self, text):
        found = _CHOSEN.search(text)
        return float(found[2]) if found and found[2] else 0.0

    @classmethod
    def load(cls, pack=None):
        def cuts(standard, cautious):
            return Cuts([1, 1000], [standard] * 2, [cautious] * 2)

        shipped = Scorer.load(shipped_pack())
        rules = Rules(passages=PassageRules(standalone_words=25), context=ContextRule())
        only_logit = [0, 1, 0, 0, 0, 0]
        ordinary = cuts(STANDARD_CUT, CAUTIOUS_CUT)
        return with_calibration(
            cls(rules, np.zeros(ngrams.BUCKETS + 1, np.float16), None, shipped.methods, shipped.calibration),
            layers=(),
            fusion=[0, *[0] * (EXITS - 1), 1, 0, *[0] * (EXITS + 2)],
            estimate=[1, 0, 0, 0],
            exits=[Exit(only_logit, CLEAR, ACCEPT, ACCEPT_IN_COMPANY)] * (EXITS - 1),
            company=1,
            gates={"page": -1, "mail": -1},
            bands=[LengthBand(0, [-6, POSSIBLY_CUT, CAUTIOUS_CUT], [1, 0.01, 0.0001])],
            cuts={"page": ordinary, "mail": ordinary, "comment": cuts(COMMENT_CUT, 2 * COMMENT_CUT)},
            mean_cuts={"page": Cuts([1, 3, 4, 1000], [99, 99, MEAN_CUT, MEAN_CUT], [99] * 4)},
        )


if __name__ == "__main__":
    from ghostlight.cli.main import main
    from ghostlight.engine import install
    from ghostlight.pipeline import checker

    checker.Engine, checker.Scorer = FakeEngine, ChosenScorer
    install.is_installed, install.install_pack = lambda _: True, lambda *_: []
    main()
