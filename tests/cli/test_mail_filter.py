"""`ghostlight filter`, alone and behind real delivery agents, with the recipes of the docs."""

import io
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.cli.mail_filter import copy_with_header
from tests.harness import COMMAND, PATIENCE, environment
from tests.mails import message
from tests.samples import GENERATED_MAILS, HUMAN_MAIL

DOCS = (Path(__file__).parents[2] / "docs" / "programs.md").read_text("utf-8")
GENERATED_MAIL, HUMAN_MESSAGE = bytes(message(GENERATED_MAILS[0])), bytes(message(HUMAN_MAIL))
ENVELOPE = b"From sam@example.org Mon Jan  6 09:30:00 2025\n"


def filtered(home, source, *options):
    command = [*COMMAND, "filter", *options]
    finished = subprocess.run(command, input=source, env=environment(home), capture_output=True, timeout=PATIENCE)
    assert finished.returncode == 0
    return finished.stdout.split(b"\n", 1)


def copied(source):
    output = io.BytesIO()
    copy_with_header(source, "ours", output)
    return output.getvalue()


def test_it_works_without_a_daemon_and_changes_no_other_byte(home):
    source = GENERATED_MAIL.replace(b"\n", b"\r\n") + b"\xff\0 no line end"
    header, rest = filtered(home, b"x-ghostlight: no_sign\r\n" + source)
    assert re.fullmatch(rb"X-Ghostlight: likely_ai; share=[01]\.\d\d; marked=\d; checked=\d\r", header)
    assert rest == source


@pytest.mark.parametrize(
    ("source", "options", "error"),
    [
        (GENERATED_MAIL, [], b"failed"),
        (GENERATED_MAIL, ["--timeout", "0"], b"timeout"),
        (b"From: ann\nContent-Type: application/pkcs7-mime\n\nMIAG\n", [], b"unreadable"),
    ],
    ids=["no model", "no time", "encrypted"],
)
def test_the_message_passes_on_any_failure_and_no_model_is_fetched(empty_home, source, options, error):
    assert filtered(empty_home, source, *options) == [b"X-Ghostlight: not_checked; error=" + error, source]
    assert not list(empty_home.rglob("*.*"))


def test_an_agent_is_told_to_try_again_if_the_message_cannot_be_written():
    with Path("/dev/full").open("wb") as full:
        assert subprocess.run([*COMMAND, "filter"], input=b"Subject: a\n\n", stdout=full).returncode == 75


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (ENVELOPE + b"To: a\n\nb", ENVELOPE + b"X-Ghostlight: ours\nTo: a\n\nb"),
        (b"To: a\n\r\nX-Ghostlight: theirs\n\nb", b"X-Ghostlight: ours\nTo: a\n\r\n\nb"),
        (b" folded onto ours\n\nb", b" folded onto ours\n\nb"),
        (b"", b""),
    ],
)
def test_odd_beginnings(source, expected):
    assert copied(source) == expected


KEPT = st.sampled_from([b"To: a\n", b"Subject: b\n\tX-Ghostlight: c\n", b"X-Ghostlight-Note: d\n", b"Key: \xff\n"])
FORGED = st.sampled_from([b"X-Ghostlight: no_sign\n", b"x-GHOSTLIGHT :\n no_sign;\n\tshare=0\n", b"X-Ghostlight:\n"])


@settings(derandomize=True)
@given(st.lists(KEPT | FORGED, min_size=1), st.binary(), st.sampled_from([b"\n", b"\r\n"]))
def test_only_the_sender_s_own_header_is_removed(fields, body, line_end):
    def joined(fields):
        return b"".join([*fields, b"\n"]).replace(b"\n", line_end) + b"X-Ghostlight: in the body\n" + body

    kept = [field for field in fields if not re.match(rb"(?i)x-ghostlight ?:", field)]
    assert copied(joined(fields)) == joined([b"X-Ghostlight: ours\n", *kept])


@pytest.mark.parametrize("agent", ["procmail", "maildrop"])
def test_a_delivery_agent_sorts_mail_with_the_documented_recipe(daemon, tmp_path, agent):
    script = tmp_path / "ghostlight"
    script.write_text(f'#!/bin/sh\nGHOSTLIGHT_HOME={daemon.home} exec {shlex.join(COMMAND)} "$@"\n')
    recipe = re.search(rf"```{agent}\n(.+?)```", DOCS, re.DOTALL)[1].replace("$HOME/.local/bin", str(tmp_path))
    rules = tmp_path / "rules"
    rules.write_text(f'DEFAULT="{tmp_path}/Maildir/"\n' + recipe.replace("$HOME", str(tmp_path)))
    for file in (script, rules):
        file.chmod(0o700)
    for folder in ("Maildir", "Maildir/.Likely-AI"):
        for part in ("cur", "new", "tmp"):
            (tmp_path / folder / part).mkdir(parents=True)

    for source in (b"X-Ghostlight: likely_ai\n" + HUMAN_MESSAGE, GENERATED_MAIL):
        command = ["procmail", "-m", rules] if agent == "procmail" else ["maildrop", rules]
        subprocess.run(command, input=source, check=True, timeout=PATIENCE)

    for folder, verdict, source in (("", b"no_sign", HUMAN_MESSAGE), (".Likely-AI", b"likely_ai", GENERATED_MAIL)):
        [file] = (tmp_path / "Maildir" / folder / "new").iterdir()
        header, rest = file.read_bytes().split(b"\n", 1)
        assert header.startswith(b"X-Ghostlight: " + verdict)
        assert rest.rstrip(b"\n") == source.rstrip(b"\n")
