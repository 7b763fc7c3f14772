"""`fit` and `evaluate` on a tiny corpus, with the real model."""

import json
import random
import re

import pytest

from tests.harness import link_surrogates, run_cli
from tests.samples import GENERATED, HUMAN

BUDGET = ["--passages", 32, "--pairs", 3, "--calibration-texts", 22]


def write_source(path, label, paragraphs, count):
    """Texts of 55 words, each from a few sentences of the samples."""
    sentences = [sentence for text in paragraphs for sentence in re.split(r"(?<=[.;]) ", text)]
    draw = random.Random(path.name)
    texts = (" ".join(" ".join(draw.sample(sentences, 6)).split()[:55]) + "." for _ in range(count))
    path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text in texts))


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, surrogate_files):
    folder = tmp_path_factory.mktemp("fit")
    home, corpus = link_surrogates(surrogate_files, folder / "home"), folder / "corpus"
    corpus.mkdir()
    write_source(corpus / "letters.jsonl", "human", HUMAN[:4], 24)
    write_source(corpus / "novels.jsonl", "human", HUMAN[4:8], 22)
    write_source(corpus / "essays.jsonl", "human", HUMAN[8:], 6)
    write_source(corpus / "answers.jsonl", "llm", GENERATED[:8], 24)
    write_source(corpus / "posts.jsonl", "llm", GENERATED[8:], 6)
    (folder / "split.json").write_text(json.dumps({"calibration": ["novels"], "test": ["essays", "posts"]}))
    arguments = [
        "fit",
        corpus,
        "--name",
        "mine",
        "--split",
        folder / "split.json",
        "--gguf",
        surrogate_files[0],
        *BUDGET,
    ]
    result = run_cli(home, *arguments)
    assert result.returncode == 0, result.stderr
    return home, corpus, arguments


def test_a_fitted_pack_separates_unseen_sources(fitted, tmp_path):
    home, corpus, _ = fitted
    result = run_cli(home, "evaluate", corpus, "--pack", "mine", "--out", tmp_path, "--method-passages", 4)
    assert "Test sources: essays, posts." in result.stdout, result.stderr
    assert float(re.search(r"\| Full check \| ([\d.]+)%", result.stdout)[1]) > 80
    assert (tmp_path / "evaluation.png").read_bytes().startswith(b"\x89PNG")


def test_a_pack_is_replaced_only_on_request_and_a_second_fit_resumes_to_the_same_pack(fitted):
    home, _, arguments = fitted

    def snapshot():
        readings = {file: file.stat().st_mtime_ns for file in (home / "readings").rglob("*.np?")}
        return readings, (home / "packs/mine/calibration.json").read_text()

    before = snapshot()
    assert "--replace" in run_cli(home, *arguments).stderr
    assert run_cli(home, *arguments, "--replace").returncode == 0
    assert snapshot() == before


def test_a_bad_row_is_named_by_file_and_line(cli, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "a", "label": "human"}\n{"text": "b", "label": "robot"}\n')
    result = cli("fit", tmp_path, "--name", "mine")
    assert result.returncode == 1
    assert re.fullmatch(r"Error: .*bad\.jsonl, line 2: .*robot.*\n", result.stderr)
