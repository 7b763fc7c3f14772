import io
import json
import mailbox

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Range
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.formats import detect_format
from ghostlight.readers.inputs import Item, ReadOptions, read_input
from ghostlight.readers.mail.mailboxes import mbox_messages
from tests.mails import mbox, message
from tests.samples import HUMAN

TEXT = "“Café” one\r\n\r\ntwo\rthree\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_input(str(tmp_path / name), ReadOptions(**options)))

    return read


def text_of(item):
    return ExtractedText(item.document).text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_one_untouched_block(read, codec):
    [item] = read("a.txt", TEXT.encode(codec))
    assert item.document == Document([Block("0", TEXT)])


def test_another_encoding_must_be_named(read):
    [error] = read("a.txt", f"plain\n{TEXT}".encode("cp1252"))
    assert "line 2" in str(error)
    assert "--encoding" in str(error)
    assert text_of(*read("a.txt", TEXT.encode("cp1252"), encoding="windows-1252")) == TEXT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.jsonl", b"\xef\xbb\xbf \n\n", "empty"),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "save it as text"),
        ("a.txt", "cut".encode("utf-16")[:-1], "not UTF-16"),
        ("a.eml", b"Just some words.", "not a mail message"),
        ("a.mbox", b"Just some words.", "not an mbox"),
    ],
)
def test_a_bad_file_gives_one_cause(read, name, content, cause):
    [error] = read(name, content)
    assert isinstance(error, InputError)
    assert cause in str(error)


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.eml"])
def test_a_huge_file_is_refused_by_its_size(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.write(b"Subject: words\n" * 1_000)
        file.truncate(300 * limits.MEGABYTE)
    [error] = read_input(file.name, ReadOptions())
    assert "too large" in str(error)


def test_a_novel_passes(read):
    novel = "\n\n".join(HUMAN * 520)
    assert len(novel) > 3_200_000
    assert text_of(*read("novel.txt", novel)) == novel


@pytest.mark.parametrize(
    ("name", "beginning", "expected"),
    [
        ("A.HTM", "words", "html"),
        ("a.md", "<p>words", "text"),
        ("-", "\n<!-- saved -->\n<!DOCTYPE html>", "html"),
        ("-", '{"id": 1, "text": "a"}', "jsonl"),
        ("Inbox", "From - Mon Jan  6 09:30:00 2025\r\nX-Mozilla-Status: 0001\r\n", "mbox"),
        ("-", "Return-Path: <a@example.org>\nTo: b\nFrom: a\n\nwords", "eml"),
        ("-", "From the start it rained.\nNote: it still does.", "text"),
        ("-", "Subject: Our offer\n\nDear Ann,", "text"),
    ],
)
def test_formats(name, beginning, expected):
    assert detect_format(name, beginning) == expected


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_keep_their_ids_and_kinds(read, codec):
    rows = [{"id": 7, "text": f"{TEXT}\u2028"}, {"id": "m", "text": "", "kind": "mail"}, {"text": "a", "kind": "news"}]
    items = read("a.jsonl", "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode(codec))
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
        (b'{"text": "\xe9"}', "not UTF-8"),
        pytest.param(b"[" * 9_000, "nested", id="deep"),
        pytest.param(b'{"text": "' + b"a" * 30_000 + b'"}', "too large", id="long"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_go_on(read, monkeypatch, row, cause):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    first, error, last = read("a.jsonl", b'{"text": "a"}\n' + row + b'\n{"text": "b"}')
    assert (text_of(first), text_of(last), last.number) == ("a", "b", 3)
    assert str(error).startswith("line 2: ")
    assert cause in str(error)


def test_half_an_emoji_keeps_the_offsets(read):
    assert text_of(*read("a.jsonl", r'{"text": "a\ud83db"}')) == "a\ufffdb"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_mbox_is_split_only_at_its_separators(read, line_end):
    bodies = ["One.\n\nFrom 9:30 on we are out.\nCall later.", "Two.\n\n>From here."]
    items = read("Inbox", mbox(message(body) for body in bodies).replace(b"\n", line_end))
    assert [text_of(item).split() for item in items] == [body.replace(">", "").split() for body in bodies]
    assert [item.id[-7:] for item in items] == ["Inbox#1", "Inbox#2"]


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
    (tmp_path / "box/cur/0.old:2,S").write_bytes(bytes(message("b", "Old")))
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
    assert next(items).problem == "no such file or directory"


def test_spans_leave_out_what_lies_between_ranges():
    extracted = ExtractedText(Document([Block("a", "one"), Block("b", "two\n> quote\nthree")]))
    spans = extracted.spans([Range("a", 0, 3), Range("b", 0, 3), Range("b", 12, 17)])
    assert [extracted.text[start:end] for start, end in spans] == ["one\n\ntwo", "three"]


PIECES = st.binary(max_size=8) | st.sampled_from(
    [b"\n", b"\xff\xfe", b'{"text": "a"}', b"<p>", b"<meta charset=utf-7>", b"From: a\n", mbox([b"To: b"])]
)


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sampled_from(["a", "a.txt", "a.html", "a.jsonl", "a.eml", "a.mbox"]), st.lists(PIECES).map(b"".join))
def test_any_bytes_give_valid_text_or_a_one_line_cause(read, name, content):
    outcomes = read(name, content)
    assert outcomes
    for outcome in outcomes:
        if isinstance(outcome, Item):
            assert text_of(outcome).encode().decode() == text_of(outcome)
        else:
            assert len(str(outcome).splitlines()) == 1
