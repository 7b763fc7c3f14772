"""Making a pack around a trained judge. Every number comes through the engine, as a user's will."""

import numpy as np

from ghostlight.engine.engine import Engine
from ghostlight.fitting import calibrate, exits
from ghostlight.fitting.examples import balanced_weights, examples_of, lots
from ghostlight.fitting.first_stage import Lessons
from ghostlight.fitting.fit import Budget, spread
from ghostlight.fitting.fusion import fit_fusion
from ghostlight.fitting.methods import fit_methods
from ghostlight.fitting.progress import Track
from ghostlight.fitting.splits import Parts
from ghostlight.packs import PackInfo, ngrams
from ghostlight.packs.context import ContextRule
from ghostlight.packs.manifest import shipped_pack
from ghostlight.packs.rules import Rules
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import PassageRules

RULES = Rules(
    passages=PassageRules(standalone_words=25),
    # Chosen on the development and calibration sites, at equal false alarms.
    context=ContextRule(floor=-2, longest_run=6, run_floor=-1, run_discount=0.4, neighbour_prior=0.5),
)


def assemble(
    pack: PackInfo, lessons: Lessons, parts: Parts, engine: Engine, budget: Budget, seed: int, track: Track
) -> Scorer:
    assert pack.judge
    unseen = examples_of(parts.development, RULES.passages)
    weights = balanced_weights(unseen)
    hasher = ngrams.Hasher(RULES.function_words)
    first_stages = np.array([hasher.score(example.text, lessons.ngram_weights) for example in unseen])
    estimate = fit_fusion(unseen, weights, [first_stages])
    drawn = np.argsort(lots(unseen, seed) / weights)[: budget.passages]
    chosen = [unseen[one] for one in drawn]
    logits = exits.read_to_the_end(chosen, len(pack.judge.exits), engine, track)
    early, fusion = exits.fit_exits(chosen, first_stages[drawn], logits)

    if (shipped := shipped_pack()).surrogate == pack.surrogate:
        # The three methods never meet the judge, so their scores need not change with it.
        known = Scorer.load(shipped)
        methods, ranges = known.methods, known.calibration.methods
    else:
        methods, ranges = fit_methods(lessons.examples, lessons.weights, engine, budget.pairs, seed, track)
    calibration = calibrate.uncalibrated(fusion, estimate, ranges, exits=early, company=exits.COMPANY)
    scorer = Scorer(RULES, lessons.ngram_weights, None, methods, calibration)
    return calibrate.calibrate(pack, scorer, engine, spread(parts.calibration, budget.calibration_texts), track)
