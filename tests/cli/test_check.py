"""`ghostlight check` as a user runs it, with the real model."""

import csv
import json
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack
from functools import partial
from typing import get_args

import pytest

from ghostlight import __version__, limits
from ghostlight.cli.check import SENSITIVITIES
from ghostlight.results import Sensitivity
from tests.documents import ESSAY, saved
from tests.harness import COMMAND, PATIENCE, environment, run_cli
from tests.mails import as_html, forms, mbox, message, wrapped
from tests.samples import EXAMPLE, GENERATED, GENERATED_MAILS, HUMAN, HUMAN_MAIL

MIXED = "\n\n".join([*HUMAN[:2], *GENERATED[:3]])
ENCRYPTED = b"From: ann@example.org\nSubject: Secret\nContent-Type: application/pkcs7-mime\n\nMIAG\n"


@pytest.fixture
def check(daemon, tmp_path):
    return partial(run_cli, daemon.home, "check", cwd=tmp_path)


def documents(finished):
    return [json.loads(line) for line in printed(finished).splitlines()]


def errors(finished):
    """A slow machine adds lines of progress."""
    return [line for line in finished.stderr.splitlines() if not line.startswith("Checking")]


def printed(finished):
    assert (finished.returncode, errors(finished)) == (0, [])
    return finished.stdout


def marked(document):
    return [passage["text"] for passage in document["passages"] if passage["marked"]]


def rows(count):
    return "".join(json.dumps({"id": number, "text": HUMAN[number % 2]}) + "\n" for number in range(count))


def test_json_follows_the_contract(check, tmp_path):
    text = f"😀 A title\n\n{wrapped(MIXED)}".replace("\n", "\r\n")
    (tmp_path / "post.txt").write_bytes(text.encode())
    [document] = documents(check("--json", "post.txt"))
    assert (document["id"], document["verdict"]) == ("post.txt", "likely_ai")
    assert [" ".join(text.split()) for text in marked(document)] == GENERATED[:3]
    assert all(text[passage["start"] : passage["end"]] == passage["text"] for passage in document["passages"])
    assert (document["version"], document["sensitivity"], document["error"]) == (__version__, "standard", None)
    assert (document["marked"], document["checked"]) == (3, 5)
    assert document["share"] == pytest.approx(len(" ".join(GENERATED[:3]).split()) / len(MIXED.split()), abs=0.01)
    assert all(text.splitlines()[each["line"] - 1] == each["text"].splitlines()[0] for each in document["passages"])
    title, *judged = document["passages"]
    assert [title[key] for key in ("verdict", "reason", "score", "human_rate")] == [
        "not_checked",
        "too_short",
        None,
        None,
    ]
    assert all(passage["scores"].keys() == {"spot", "repreguard", "ied", "iegd"} for passage in judged)
    assert all(0 <= passage["human_rate"] <= 1 and passage["reason"] is None for passage in judged)


def test_formats_and_a_scan_mark_the_same_paragraphs_in_the_order_given(check, tmp_path):
    (tmp_path / "a.html").write_text(f"<nav>{GENERATED[5]}</nav>{as_html(MIXED)}", "utf-8")
    (tmp_path / "b.jsonl").write_text(json.dumps({"id": 7, "text": MIXED}))
    found = documents(check("--json", "--scan", "a.html", "-", "b.jsonl", input=MIXED))
    assert [document["id"] for document in found] == ["a.html", "-", 7]
    assert [marked(document) for document in found] == [GENERATED[:3]] * 3


def test_the_example_works_without_a_daemon_and_agrees_with_one(cli, home, check):
    [alone], [served] = documents(cli("check", "--json", "--example")), documents(check("--json", "--example"))
    assert marked(alone) == marked(served) == EXAMPLE.strip().split("\n\n")[-3:]


def test_the_readable_report_highlights_and_keeps_the_methods_one_step_down(check):
    report = printed(check("-", input=MIXED))
    barred = " ".join(line[2:] for line in report.splitlines() if line.startswith("┃"))
    assert "3 of 5 checked passages marked" in report
    assert "Line 5: likely AI" in barred
    assert GENERATED[0][:70] in barred
    assert HUMAN[0][:30] not in barred
    assert "IEGD" not in report
    whole = printed(check("--all", "-", input=MIXED))
    assert all(
        (whole.count(f"{name} "), whole.count(f"\n{name}: ")) == (5, 1) for name in ("SPOT", "RepreGuard", "IEGD")
    )


def test_a_low_score_is_not_called_human(check):
    report = printed(check("-", input=HUMAN[0]))
    assert "No sign of a language model" in report
    assert "human" not in report.lower()


def test_bad_inputs_get_a_line_each_and_the_rest_are_checked(check, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\0")
    (tmp_path / "rows.jsonl").write_text("{broken\n" + rows(1))
    finished = check("--json", "gone\x1b[2J.txt", "empty.txt", "picture.png", "rows.jsonl")
    assert finished.returncode == 1
    found = [json.loads(line) for line in finished.stdout.splitlines()]
    assert [each["id"] for each in found] == ["gone\x1b[2J.txt", "empty.txt", "picture.png", "rows.jsonl:1", 0]
    assert [each["verdict"] == "not_checked" and bool(each["error"]) for each in found] == [True] * 4 + [False]
    causes = [
        "gone\ufffd[2J.txt: no such",
        "empty.txt: empty",
        "picture.png: binary",
        "rows.jsonl:1: not valid JSON",
    ]
    assert all(line.startswith(f"Error: {cause}") for line, cause in zip(errors(finished), causes, strict=True))


def test_a_wrong_name_fetches_no_model(cli, empty_home):
    assert cli("check", "gone.txt").returncode == 1
    assert not empty_home.exists()


def test_endless_standard_input_is_refused_early(empty_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "check", "-"], **pipes) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(80):
                process.stdin.write(b"word " * (limits.MEGABYTE // 5))
        assert b"too large" in process.stderr.read()
    assert process.returncode == 1


def test_a_closed_pipe_ends_quietly(daemon, tmp_path):
    (tmp_path / "rows.jsonl").write_text(rows(2_000))
    command = [*COMMAND, "check", "--json", tmp_path / "rows.jsonl"]
    with subprocess.Popen(
        command, env=environment(daemon.home), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert json.loads(process.stdout.readline())["id"] == 0
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_a_check_goes_on_alone_when_the_daemon_dies(private_daemon, tmp_path):
    (tmp_path / "rows.jsonl").write_text(rows(500))
    private_daemon.start()
    with subprocess.Popen([*COMMAND, "check", "--json", tmp_path / "rows.jsonl"], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        private_daemon.kill()
        assert [json.loads(line)["id"] for line in [first, *process.stdout]] == list(range(500))
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize(("body", "verdict"), [(GENERATED_MAILS[0], "likely_ai"), (HUMAN_MAIL, "no_sign")])
def test_every_form_of_a_message_gets_the_same_verdict(check, tmp_path, body, verdict):
    sources = forms(body)
    (tmp_path / "forms.mbox").write_bytes(mbox(sources.values()))
    found = documents(check("--json", "--scan", "forms.mbox"))
    assert [document["verdict"] for document in found] == [verdict] * len(sources)
    scores = [[passage["score"] for passage in document["passages"] if not passage["reason"]] for document in found]
    assert scores == [pytest.approx(scores[0], abs=0.05)] * len(sources)


def test_a_generated_quote_is_judged_only_on_request(check, tmp_path):
    quote = wrapped(GENERATED_MAILS[0], prefix="> ")
    (tmp_path / "reply.eml").write_bytes(bytes(message(f"{HUMAN_MAIL}\nOn 6 Jan 2025, Sam wrote:\n{quote}")))
    [reply], [whole] = documents(check("--json", "reply.eml")), documents(check("--json", "--quoted", "reply.eml"))
    assert (reply["verdict"], whole["verdict"]) == ("no_sign", "likely_ai")
    assert "--quoted" in printed(check("reply.eml"))
    assert not any(">" in passage["text"] for passage in reply["passages"])
    assert not any("War Department" in text for text in marked(whole))


@pytest.fixture
def inbox(tmp_path):
    subject = "=?utf-8?q?=3D1+1=1B]0;title=07_[bold]?="
    hostile = b"From: @sam\nSubject: " + subject.encode() + b"\n\n" + GENERATED_MAILS[1].encode()
    (tmp_path / "Inbox").write_bytes(mbox([hostile, ENCRYPTED, message(HUMAN_MAIL, "Condolences")]))
    return "Inbox"


def test_a_mailbox_gets_one_row_a_message(check, inbox):
    finished = check(inbox)
    assert finished.returncode == 0
    first, *others = (" ".join(line.split()) for line in finished.stdout.splitlines()[:3])
    assert first.startswith("┃ likely AI ")
    assert first.endswith("% 1 @sam =1+1\ufffd]0;title\ufffd [bold]")
    assert others == [
        "not checked 2 ann@example.org Secret (encrypted with S/MIME)",
        "no sign found 3 Sam <sam@example.org> Condolences",
    ]


def test_a_subject_stays_text_in_a_spreadsheet(check, inbox):
    table = list(csv.DictReader(check("--csv", inbox).stdout.splitlines()))
    assert [(row["id"], row["sender"], row["subject"], row["verdict"], row["error"]) for row in table] == [
        ("Inbox#1", "'@sam", "'=1+1\ufffd]0;title\ufffd [bold]", "likely_ai", ""),
        ("Inbox#2", "ann@example.org", "Secret", "not_checked", "encrypted with S/MIME"),
        ("Inbox#3", "Sam <sam@example.org>", "Condolences", "no_sign", ""),
    ]


@pytest.mark.parametrize("form", ["--all", "--json"])
def test_escape_sequences_in_a_document_never_reach_the_terminal(check, form):
    output = check(form, "-", input=f"{HUMAN[0]} \x1b]52;c;AA\x07 \x9b2J \u202e").stdout
    assert "52;c;AA" in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")


def test_an_essay_gets_the_marks_of_its_plain_text_in_every_format(check):
    found = {each["id"].removeprefix("essay/"): each for each in documents(check("--json", "essay", cwd=saved()))}
    assert len(found) == 7
    assert set(marked(found["essay.txt"])) >= set(GENERATED[:3])
    assert all(marked(document) == marked(found["essay.txt"]) for document in found.values())
    places = {name: next(each["locator"] for each in found[name]["passages"] if each["marked"]) for name in found}
    number = ESSAY.index(marked(found["essay.txt"])[0]) + 2
    assert places["essay.txt"] == f"line {number}"
    assert places["essay.docx"] == f'paragraph {number}, under "On Writing"'
    assert places["essay.pdf"] == "page 2"


def test_every_input_of_a_folder_gets_its_row_in_order_in_every_output(check, tmp_path):
    files = {"1.pdf": "%PDF-1.7", "2.txt": MIXED, "3.png": "", "4.txt": HUMAN[0], "5.docx": "", "6.txt": "Too short."}
    (tmp_path / "in").mkdir()
    for name, content in files.items():
        (tmp_path / "in" / name).write_text(content, "utf-8")
    finished = check("--csv", "--scan", "in")
    table = list(csv.DictReader(finished.stdout.splitlines()))
    assert (finished.returncode, len(errors(finished))) == (1, 2)
    assert [row["id"] for row in table] == [f"in/{name}" for name in files]
    assert [row["error"].split(":")[0] for row in table[::2]] == [
        "cut short",
        "not a format that Ghostlight reads",
        "empty",
    ]
    assert (table[1]["marked"], table[1]["checked"], table[1]["version"]) == ("3", "5", __version__)
    lines = check("--scan", "in").stdout.splitlines()
    assert all(f"in/{name}" in line for name, line in zip(files, lines, strict=False))
    assert "3 of 5" in lines[1]


@pytest.mark.parametrize("form", ["--json", "--csv", "--all"])
def test_a_file_name_that_is_not_unicode_gets_its_row(cli, tmp_path, form):
    (tmp_path / os.fsdecode(b"caf\xe9\n.png")).touch()
    assert "caf" in printed(cli("check", form, "--report", tmp_path / "report.html", tmp_path))
    assert "caf\ufffd .png" in (tmp_path / "report.html").read_text("utf-8")


def test_fail_on_exits_3_and_names_the_lines(check, tmp_path):
    (tmp_path / "post.md").write_text(MIXED, "utf-8")
    finished = check("--scan", "--fail-on", "likely_ai", "post.md")
    assert finished.returncode == 3
    assert errors(finished) == [f"post.md:{5 + 2 * n}: likely AI: {GENERATED[n][:60].strip()}" for n in range(3)]
    assert check("--scan", "--fail-on", "possibly_ai", "-", input=HUMAN[0]).returncode == 0


def test_another_pack_is_tried_without_switching(check, daemon, pack, tmp_path):
    shutil.copytree(pack.folder, daemon.home / "packs" / "trial")
    try:
        [document] = documents(check("--json", "--scan", "--pack", "trial", "-", input=MIXED))
    finally:
        shutil.rmtree(daemon.home / "packs" / "trial")
    assert (document["pack"], document["verdict"], daemon.status().pack) == ("trial", "likely_ai", pack.name)
    assert "unheard-of" in check("--pack", "unheard-of", "-", input=MIXED).stderr


def test_a_check_works_alone_beside_a_full_or_frozen_daemon(private_daemon, cli):
    private_daemon.start(ready=False)
    with ExitStack() as clients:
        for _ in range(limits.MAX_CLIENTS):
            clients.enter_context(private_daemon.connect())
        assert documents(cli("check", "--json", "--scan", "-", input=GENERATED[0]))[0]["checked"] == 1
    os.kill(private_daemon.process.pid, signal.SIGSTOP)
    try:
        assert documents(cli("check", "--json", "--scan", "-", input=GENERATED[0]))[0]["checked"] == 1
    finally:
        private_daemon.kill()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check - <&-", "standard input is closed"),
        ("check gone.txt >&-", "standard output is closed"),
        ("check --csv gone.txt >/dev/full", "no space left"),
        ("status >/dev/full", "no space left"),
    ],
)
def test_a_closed_or_full_stream_gets_one_line(command, cause):
    finished = subprocess.run(f"{shlex.join(COMMAND)} {command}", shell=True, capture_output=True, text=True)
    [line] = errors(finished)
    assert (finished.returncode, cause in line) == (1, True)


def test_a_check_needs_no_standard_error(daemon):
    command = f"{shlex.join(COMMAND)} check --json --scan --example 2>&-"
    finished = subprocess.run(command, shell=True, capture_output=True, text=True, env=environment(daemon.home))
    assert documents(finished)[0]["marked"]


def test_the_help_offers_every_sensitivity():
    assert get_args(Sensitivity) == SENSITIVITIES
