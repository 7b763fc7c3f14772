import io
import json
import mailbox
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.readers.document import Block, Document, Range
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.formats import READERS, Format, format_by_content, format_by_suffix
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions
from ghostlight.readers.mail.mailboxes import mbox_messages
from tests.documents import text_of, zipped
from tests.mails import mbox, message
from tests.samples import HUMAN

TEXT = "“Café” one\r\n\r\ntwo\rthree\n"


def test_the_table_has_every_format():
    assert set(READERS) == set(get_args(Format))


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"])
def test_text_is_one_untouched_block(read, codec):
    [item] = read("a.txt", TEXT.encode(codec))
    assert item.document == Document([Block("0", TEXT)])


def test_a_named_encoding_leaves_unicode_files_alone(read):
    for codec in ("cp1251", "utf-8", "utf-16"):
        assert text_of(*read("a.txt", "“Привет”, he said.".encode(codec), encoding="cp1251")) == "“Привет”, he said."


@pytest.mark.parametrize("text", ["GIF89a is a format.", "Take C++ +AGE- and ~{ab~} as they stand."])
def test_text_that_resembles_another_format_stays_text(read, text):
    assert text_of(*read("a.txt", text)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.jsonl", b"\xef\xbb\xbf \n\n", "empty"),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("a.txt", b"%PDF-1.7\n1 0 obj", "not text but a PDF"),
        ("a.jsonl", b'[\n  {"text": "a"}\n]', "a JSON array"),
        ("a.emlx", b"900\nFrom: a\n\nwords", "cut short"),
        ("a.mhtml", b"From: a\n\nwords", "holds no HTML"),
        ("a.eml", b"Just some words.", "not a mail message"),
        ("a.mbox", b"Just some words.", "not an mbox"),
    ],
)
def test_a_bad_file_gives_one_cause(read, name, content, cause):
    [error] = read(name, content)
    assert error.failed
    assert cause in error.problem


@pytest.mark.parametrize(
    ("name", "beginning"),
    [
        *((f"a.{suffix}", b"Subject: words\n" * 1_000) for suffix in ("txt", "md", "html", "mhtml", "csv", "eml")),
        *((f"a.{suffix}", b"PK\3\4") for suffix in ("docx", "odt", "epub", "zip")),
        ("a.pdf", b"%PDF-"),
        ("a.rtf", b"{\\rtf"),
        ("a.emlx", b"10\n"),
        ("a.msg", bytes.fromhex("d0cf11e0a1b11ae1")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_huge_file_is_refused_by_its_size(tmp_path, name, beginning):
    with (tmp_path / name).open("wb") as file:
        file.write(beginning)
        file.truncate(limits.MAX_ARCHIVE_BYTES + 1)
    [item] = read_input(file.name, ReadOptions())
    assert item.failed
    assert "too large" in item.problem
    assert name != "a.eml" or item.headers.subject == "words"


def test_a_novel_passes(read):
    novel = "\n\n".join(HUMAN * 520)
    assert len(novel) > 3_200_000
    assert text_of(*read("novel.txt", novel)) == novel


@pytest.mark.parametrize(
    ("name", "beginning", "expected"),
    [
        ("A.HTM", "words", "html"),
        ("a.md", "<p>words", "markdown"),
        ("-", "From: <Saved by Blink>\nSubject: A page\nDate: today\n", "mhtml"),
        ("-", "\n<!-- saved -->\n<!DOCTYPE html>", "html"),
        ("-", '{"id": 1, "text": "a"}', "jsonl"),
        ("Inbox", "From - Mon Jan  6 09:30:00 2025\r\nX-Mozilla-Status: 0001\r\n", "mbox"),
        ("-", "Return-Path: <a@example.org>\nTo: b\nFrom: a\n\nwords", "eml"),
        ("-", "From the start it rained.\nNote: it still does.", "text"),
        ("-", "Subject: Our offer\n\nDear Ann,", "text"),
    ],
)
def test_formats(name, beginning, expected):
    assert (format_by_suffix(name) or format_by_content(beginning)) == expected


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_rows_keep_their_ids_and_kinds(read, codec):
    rows = [{"id": 7, "text": f"{TEXT}\u2028"}, {"id": "m", "text": "", "kind": "mail"}, {"text": "a", "kind": "news"}]
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    items = read("a.jsonl", ("\ufeff" * (codec == "utf-16-be") + lines).encode(codec))
    assert [text_of(item) for item in items] == [row["text"] for row in rows]
    assert [item.document.kind for item in items] == ["page", "mail", "page"]
    assert [items[0].id, items[1].id] == [7, "m"]
    assert items[2].id.endswith("a.jsonl:5")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b'{"id": 1}', '"text"'),
        (b'{"text": 1}', '"text"'),
        (b"[]", '"text"'),
        pytest.param(b'{"text": "' + "語".encode() * 4_000 + b'"}', "too large", id="wide"),
        pytest.param(b"[" * 9_000, "nested", id="deep"),
        pytest.param(b'{"text": "' + b"a" * 30_000 + b'"}', "too large", id="long"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_go_on(read, monkeypatch, row, cause):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    first, error, last = read("a.jsonl", b'{"text": "a"}\n' + row + b'\n{"text": "b"}')
    assert (text_of(first), text_of(last), last.number) == ("a", "b", 3)
    assert error.id.endswith("a.jsonl:2")
    assert cause in error.problem


def test_a_bad_first_row_spares_the_rest(read):
    first, second = read("a.jsonl", b'{"text": "a\0"}\n{"text": "b"}')
    assert (first.failed, text_of(second)) == (True, "b")


def test_an_id_past_the_largest_float_stays_valid_json(read):
    assert read("a.jsonl", '{"id": 1e999, "text": "a"}')[0].id == "1e999"


def test_half_an_emoji_keeps_the_offsets(read):
    assert text_of(*read("a.jsonl", r'{"text": "a\ud83db"}')) == "a\ufffdb"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_mbox_is_split_only_at_its_separators(read, line_end):
    bodies = ["One.\n\nFrom 9:30 on we are out.\nNote: call.\n\nFrom home\nPS: bye.", "Two.\n\n>From here."]
    items = read("Inbox", mbox(message(body) for body in bodies).replace(b"\n", line_end))
    assert [text_of(item).split() for item in items] == [body.replace(">", "").split() for body in bodies]
    assert [item.id[-7:] for item in items] == ["Inbox#1", "Inbox#2"]


@pytest.mark.parametrize(
    "separator",
    [
        "From - Mon Jan  6 09:30:00 2025",
        "From 1820@xxx Mon Jan 06 09:30:00 +0000 2025",
        "From sam Mon Jan  6 09:30 EST 2025",
        "From sam@example.org Mon, 6 Jan 2025 09:30:00 +0100 (CET)",
        "From sam@example.org",
        "From ",
    ],
)
def test_each_program_s_separator_is_known(read, separator):
    assert [text_of(item) for item in read("a.mbox", f"{separator}\nFrom: a\n\nwords\n" * 2)] == ["words\n"] * 2


def test_an_mbox_is_read_as_it_is_needed():
    stream = io.BytesIO(mbox([bytes(message(HUMAN[0]))] * 1_000))
    next(mbox_messages(stream))
    assert stream.tell() < 2_000


def test_an_oversized_message_gets_its_row_and_the_rest_go_on(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MAIL_BYTES", 1_000)
    large, small = read("a.mbox", mbox([message("word\n" * 1_000, "Large"), message("Small.")]))
    assert (large.headers.subject, small.problem) == ("Large", None)
    assert "too large" in large.problem


def test_a_maildir_is_read_with_its_subfolders_and_left_as_it_was(tmp_path):
    box = mailbox.Maildir(tmp_path / "box")
    box.add(message("a", "New"))
    box.add_folder("Sent").add(message("c", "Sent"))
    (tmp_path / "box/cur/0999999999.host.md").write_bytes(bytes(message("b", "Old")))
    (tmp_path / "box/tmp/1.draft").write_bytes(bytes(message("d", "Still arriving")))
    before = sorted(tmp_path.rglob("*"))
    items = read_input(str(tmp_path / "box"), ReadOptions())
    assert [item.headers.subject for item in items] == ["Old", "New", "Sent"]
    assert sorted(tmp_path.rglob("*")) == before


def test_a_message_that_leaves_a_maildir_midway_gets_its_row(tmp_path):
    box = mailbox.Maildir(tmp_path / "box")
    box.add(message("a"))
    box.add(message("b"))
    items = read_input(str(tmp_path / "box"), ReadOptions())
    next(items)
    box.clear()
    gone = next(items)
    assert (gone.problem, gone.failed) == ("no such file or directory", False)


def test_spans_leave_out_what_lies_between_ranges():
    extracted = ExtractedText(Document([Block("a", "one"), Block("b", "two\n> quote\nthree")]))
    spans = extracted.spans([Range("a", 0, 3), Range("b", 0, 3), Range("b", 12, 17)])
    assert [extracted.text[start:end] for start, end in spans] == ["one\n\ntwo", "three"]


PIECES = st.binary(max_size=8) | st.sampled_from(
    [
        *(b"\n", b"\xff\xfe", b'{"text": "a"}', b"<p>", b"<meta charset=utf-7>", b"From: a\n", mbox([b"To: b"])),
        *(b"%PDF-", b"%%EOF", b"{\\rtf1 ", b"\\u-10179?", b"}", b",", b'"', b"12\n", zipped({"a.txt": "a"})),
    ]
)


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.sampled_from(["a", *(f"a{each.suffixes.split()[0]}" for each in READERS.values())]),
    st.lists(PIECES).map(b"".join),
)
def test_any_bytes_give_valid_text_or_a_one_line_cause(read, name, content):
    outcomes = read(name, content)
    assert outcomes
    for outcome in outcomes:
        if outcome.problem is None:
            assert text_of(outcome).encode().decode() == text_of(outcome)
        else:
            assert len(outcome.problem.splitlines()) == 1
