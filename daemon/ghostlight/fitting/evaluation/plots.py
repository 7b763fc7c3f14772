"""ROC curves and score distributions, as one picture."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from ghostlight.fitting.evaluation.report import LoneResults
from ghostlight.fitting.evaluation.statistics import DECLINED


def plot(results: LoneResults, target: Path) -> None:
    generated = np.array([one.generated for one in results.passages])
    figure = Figure(figsize=(10, 4), layout="constrained")
    curves, spread = figure.add_subplot(121), figure.add_subplot(122)
    for mode, scores in results.scores.items():
        false_alarms, caught, _ = roc_curve(generated, scores)
        curves.plot(100 * false_alarms, 100 * caught, label=mode)
    curves.set(xscale="log", xlim=(0.03, 100), ylim=(0, 100), title="Lone passages")
    curves.set(xlabel="Human passages above the cut (%)", ylabel="Generated passages caught (%)")
    curves.xaxis.set_major_formatter("{x:g}")
    curves.grid(alpha=0.3)
    curves.legend(loc="lower right")

    mode, scores = next(iter(results.scores.items()))
    for side, label in ((~generated, "human"), (generated, "generated")):
        spread.hist(scores[side & (scores > DECLINED)], bins=50, density=True, alpha=0.6, label=label)
    spread.set(xlabel="Score", yticks=[], title=f"Scores ({mode.lower()})")
    spread.legend()
    figure.savefig(target, dpi=100, format="png")
