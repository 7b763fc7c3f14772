"""Files that were once misread, with what a check has to say of each. They are not part of the repository."""

import json
from pathlib import Path

import pytest

from tests.harness import link_surrogates, run_cli

FOLDER = Path(__file__).parents[3] / "shared" / "faults" / "inputs"
CASES = json.loads((FOLDER / "cases.json").read_bytes()) if FOLDER.is_dir() else []
pytestmark = pytest.mark.skipif(not CASES, reason="there is no ../shared/faults beside the checkout")


@pytest.fixture(scope="module")
def answers(surrogate_files, tmp_path_factory):
    """One run for all. A scan is the harder test of a mark, since a full check marks all that it does."""
    home = link_surrogates(surrogate_files, tmp_path_factory.mktemp("cases"))
    run = run_cli(home, "check", "--json", "--scan", *(case["file"] for case in CASES), cwd=FOLDER, timeout=600)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_case_holds(case, answers):
    passages = [part for answer in answers if answer["id"].startswith(case["file"]) for part in answer["passages"]]
    judged = " ".join(word for part in passages if part["verdict"] != "not_checked" for word in part["text"].split())
    assert (case["must_judge"] or "") in judged
    assert not case["must_not_judge"] or case["must_not_judge"] not in judged
    assert any(part["marked"] for part in passages) == case["must_mark"]
