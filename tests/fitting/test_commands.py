"""`fit`, `train` and `evaluate` on a tiny corpus, with the real model."""

import json
import random
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from ghostlight import packs, paths
from ghostlight.cli.main import main
from ghostlight.engine.engine import Engine
from ghostlight.fitting import calibrate
from ghostlight.packs.scorer import Scorer
from tests.harness import link_surrogates
from tests.samples import GENERATED, HUMAN

BUDGET = ["--pairs", 2, "--calibration-texts", 10]
SOURCES = {
    "letters": ("human", HUMAN[:4], 24),
    "novels": ("human", HUMAN[4:8], 22),
    "essays": ("human", HUMAN[8:], 5),
    "diaries": ("human", HUMAN[2:6], 8),
    "answers": ("llm", GENERATED[:8], 24),
    "posts": ("llm", GENERATED[8:], 5),
    "guides": ("llm", GENERATED[4:8], 8),
}
SPLIT = {"calibration": ["novels"], "development": ["diaries", "guides"], "test": ["essays", "posts"]}


def write_source(path, label, paragraphs, count):
    """Texts of 50 words, each from a few sentences of the samples."""
    sentences = [sentence for text in paragraphs for sentence in re.split(r"(?<=[.;]) ", text)]
    draw = random.Random(path.name)
    texts = (" ".join(" ".join(draw.sample(sentences, 6)).split()[:50]) + "." for _ in range(count))
    path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text in texts))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, surrogate_files, checkpoint):
    folder = tmp_path_factory.mktemp("fit")
    link_surrogates(surrogate_files, folder / "home")
    (folder / "home/readings").mkdir()
    (folder / "home/readings/smollm2-135m-instruct").symlink_to(checkpoint)
    (folder / "corpus").mkdir()
    for name, source in SOURCES.items():
        write_source(folder / f"corpus/{name}.jsonl", *source)
    (folder / "split.json").write_text(json.dumps(SPLIT))
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    """In this process, so that a calibration of a few texts can be let through."""
    monkeypatch.setenv(paths.HOME_VARIABLE, str(folder / "home"))
    monkeypatch.setattr(calibrate, "FEWEST_PASSAGES", 10)

    def run(command, *arguments, status=0):
        split = [] if command == "evaluate" else ["--split", folder / "split.json", *BUDGET]
        result = CliRunner().invoke(main, list(map(str, [command, folder / "corpus", *split, *arguments])))
        assert result.exit_code == status, (result.output, result.exception)
        return result.output

    return run


def files_of(name):
    return {
        file.name: file.read_bytes() for file in (paths.user_packs() / name).iterdir() if file.name != "weights.npz"
    }


def test_a_probe_separates_unseen_sources_and_a_second_fit_reads_nothing_again(run, tmp_path, monkeypatch):
    arguments = ["--name", "probe", "--passages", 24, "--from-scratch"]
    assert "only for text like that of novels" in run("fit", *arguments)
    report = run("evaluate", "--pack", "probe", "--out", tmp_path, "--method-passages", 4)
    assert "Test sources: essays, posts." in report
    assert float(re.search(r"\| Full check \| ([\d.]+)%", report)[1]) > 80
    assert (tmp_path / "evaluation.png").read_bytes().startswith(b"\x89PNG")

    before = files_of("probe")
    assert "--replace" in run("fit", *arguments, status=1)
    monkeypatch.setattr(Engine, "read", None)
    run("fit", *arguments, "--replace")
    assert files_of("probe") == before


def test_training_resumes_to_the_same_pack_and_goes_on_from_one(run, folder, monkeypatch):
    from ghostlight.fitting.training import trainer

    monkeypatch.setattr(trainer, "BATCHES_A_ROUND", 1)
    arguments = ["--blocks", 3, "--passages", 32, "--mined", 16]
    run("train", "--name", "whole", *arguments)
    assert packs.find_pack("whole").judge.quantisations == ("Q4_0", "Q8_0", "Q8_0")

    shutil.rmtree(next((folder / "home/readings").glob("training-*")))
    step, steps = trainer.Trainer._step, []

    def counted_step(*arguments):
        steps.append(len(steps))
        if len(steps) == 2:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(trainer.Trainer, "_step", counted_step)
    run("train", "--name", "resumed", *arguments, status=1)
    run("train", "--name", "resumed", *arguments)
    assert len(steps) == 4
    assert files_of("resumed") == files_of("whole")

    run("train", "--name", "further", "--from", "whole", "--blocks", 3, "--passages", 0, "--mined", 16)
    first, further = (np.load(paths.user_packs() / name / "judge.npz") for name in ("whole", "further"))
    np.testing.assert_array_equal(further["0.mlp_in.up"], first["0.mlp_in.up"])
    assert first["0.mlp_in.up"].any()
    assert (further["2.mlp_in.up"] != first["2.mlp_in.up"]).any()


def test_a_small_corpus_adapts_the_default_pack_and_raises_no_score(run, pack):
    output = run("fit", "--name", "adapted")
    assert re.search(r"\| Adapted \| \d+ of \d+ \| \d+ of \d+ \|", output)
    assert "no new rate is stated" in output
    shipped, adapted = Scorer.load(pack), Scorer.load(packs.find_pack("adapted"))
    assert adapted.calibration == shipped.calibration
    assert (adapted.ngram_weights <= shipped.ngram_weights).all()
    assert adapted.first_stage(HUMAN[0]) < shipped.first_stage(HUMAN[0])


def test_a_calibration_too_small_for_its_rate_is_refused(cli, folder):
    result = cli("fit", folder / "corpus", "--name", "mine", "--from-scratch")
    assert result.returncode == 1
    assert "it takes 1,000 to show" in result.stderr


def test_a_bad_row_is_named_by_file_and_line(cli, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "a", "label": "human"}\n{"text": "b", "label": "robot"}\n')
    result = cli("fit", tmp_path, "--name", "mine")
    assert result.returncode == 1
    assert re.fullmatch(r"Error: .*bad\.jsonl, line 2: .*robot.*\n", result.stderr)
