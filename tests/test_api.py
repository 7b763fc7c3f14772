"""The calls for Python programs, and the pre-commit hook's definition."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import ghostlight
from ghostlight import limits, paths
from tests.harness import PATIENCE, run_cli
from tests.samples import GENERATED, HUMAN

ROOT = Path(__file__).parents[1]
MIXED = "\n\n".join([*HUMAN[:2], *GENERATED[:3]])


@pytest.fixture
def served(daemon, monkeypatch, tmp_path):
    monkeypatch.setenv(paths.HOME_VARIABLE, str(daemon.home))
    monkeypatch.chdir(tmp_path)
    Path("essay.txt").write_text(MIXED, "utf-8")
    return daemon


def test_a_file_s_result_has_the_fields_of_the_json(served):
    [document] = ghostlight.check_file(Path("essay.txt"))
    assert isinstance(document, ghostlight.CheckedDocument)
    assert msgspec.to_builtins(document) == json.loads(run_cli(served.home, "check", "--json", "essay.txt").stdout)


def test_offsets_point_into_the_text_even_past_half_an_emoji(served):
    text = f"\ud83d \ud83d\ude00\n\n{MIXED}"
    marks = [text[each.start : each.end] for each in ghostlight.check(text, scan=True).passages if each.marked]
    assert marks == GENERATED[:3]


def test_failures_name_their_cause():
    assert ghostlight.check_file("gone.txt")[0].error == "no such file or directory"
    with pytest.raises(ghostlight.GhostlightError, match="too large"):
        ghostlight.check("a" * (limits.MAX_DOCUMENT_CHARACTERS + 1))
    with pytest.raises(TypeError, match="check_file"):
        ghostlight.check(Path("essay.txt"))
    with pytest.raises(ValueError, match="cautious"):
        ghostlight.check("words", sensitivity="high")


def test_the_documented_program_runs_without_a_daemon_on_one_engine(home, tmp_path):
    program = re.search(r"```python\n(.+?)```", (ROOT / "docs/programs.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/a.txt").write_text(GENERATED[0], "utf-8")
    (tmp_path / "essay.txt").write_text(GENERATED[0], "utf-8")
    program += "import psutil; print(len(psutil.Process().children()))"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True, timeout=PATIENCE)
    assert "line 1" in printed
    assert printed.splitlines()[-2:] == ["submissions/a.txt likely_ai 1.0 None", "1"]


def test_the_hook_s_command_fails_on_generated_prose(served):
    program, *arguments = shlex.split(re.search(r"entry: (.+)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1])
    finished = run_cli(served.home, *arguments, "essay.txt")
    assert (program, finished.returncode) == ("ghostlight", 3)
    assert "essay.txt:5: likely AI" in finished.stderr
