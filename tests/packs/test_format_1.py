"""A pack of format 1 keeps giving its scores. The one that the first release shipped stands for them all."""

import subprocess

import pytest

from ghostlight import packs, paths
from ghostlight.pipeline import Checker
from ghostlight.readers.document import Block, Document
from tests.samples import GENERATED, HUMAN

RELEASE = "006cf7f"
# As that release printed them: the score, SPOT, RepreGuard, IED and IEGD.
RELEASED = [("no_sign", -2.02, 0.004142, 3.693, 0.3394, 0.1674), ("likely_ai", 7.18, 0.0009039, 29.53, 0.9167, 0.8854)]


def test_the_first_releases_pack_gives_its_scores(home):
    folder = paths.user_packs() / "released"
    folder.mkdir(parents=True)
    for name in ("pack.json", "calibration.json", "weights.npz"):
        shown = subprocess.run(["git", "show", f"{RELEASE}:models/smollm2-135m/{name}"], capture_output=True)
        if shown.returncode:
            pytest.skip("the first release is not in this checkout's history")
        (folder / name).write_bytes(shown.stdout)
    with Checker(packs.find_pack("released")) as checker:
        results = checker.run(Document([Block("0", text)]) for text in (HUMAN[0], GENERATED[0]))
        for result, (verdict, score, spot, repreguard, ied, iegd) in zip(results, RELEASED, strict=True):
            (passage,) = result.passages
            assert (passage.verdict, passage.sentences, result.fewest_words) == (verdict, None, 40)
            # Each CPU's kernels round differently.
            assert passage.score == pytest.approx(score, abs=0.4)
            assert (passage.scores.spot, passage.scores.repreguard) == pytest.approx((spot, repreguard), rel=0.15)
            assert (passage.scores.ied, passage.scores.iegd) == pytest.approx((ied, iegd), abs=0.001)
