"""Attachments, Outlook's messages, and pages that are saved in the format of a mail."""

import random
import struct
import subprocess
import tracemalloc

import pytest

from ghostlight import limits
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions
from tests.documents import ESSAY, saved, text_of, zipped
from tests.mails import message
from tests.samples import HUMAN


def with_files(files):
    mail = message("Here it is.")
    for name, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    return bytes(mail)


def test_attachments_are_listed_or_else_read_each_on_its_own(read):
    # Long enough to be kept out of the parser.
    archive = zipped({"notes.txt": HUMAN[0], "noise.bin": random.Random(0).randbytes(100_000)})
    files = {"Résumé.docx": (saved() / "essay/essay.docx").read_bytes(), "all.zip": archive, "photo.png": b"\x89PNG"}
    [alone] = read("a.eml", with_files(files))
    assert (text_of(alone).strip(), alone.not_read) == ("Here it is.", [f"attachment {name}" for name in files])

    mail, essay, noise, notes, photo = read("a.eml", with_files(files), attachments=True)
    assert (mail.document, mail.not_read) == (alone.document, [])
    assert essay.id == f"{mail.id}/Résumé.docx"
    assert ESSAY[5] in text_of(essay)
    assert text_of(notes) == HUMAN[0]
    assert [(item.problem, item.failed) for item in (noise, photo)] == [
        ("not a format that Ghostlight reads", False)
    ] * 2


def test_a_long_base64_body_is_still_the_body(read):
    body = "\n\n".join(HUMAN * 20) + "\n"
    assert text_of(*read("a.eml", bytes(message(body, cte="base64")))) == body


def test_a_large_attachment_takes_little_more_memory_than_the_file(tmp_path):
    size = (tmp_path / "a.eml").write_bytes(with_files({"film.mp4": bytes(8 * limits.MEGABYTE)}))
    list(read_input(str(tmp_path / "a.eml"), ReadOptions()))
    tracemalloc.start()
    [item] = read_input(str(tmp_path / "a.eml"), ReadOptions())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert text_of(item).strip() == "Here it is."
    assert peak < 1.5 * size


@pytest.fixture
def outlook(tmp_path_factory):
    """Lays out a message's properties as [MS-OXMSG] does, and has libgsf write the compound file."""

    def store(folder, header, properties):
        folder.mkdir(exist_ok=True)
        table = header
        for key, value in properties.items():
            kind, data = (0x001F, value.encode("utf-16-le")) if isinstance(value, str) else (0x0102, value)
            (folder / f"__substg1.0_{key:04X}{kind:04X}").write_bytes(data)
            table += struct.pack("<HHIII", kind, key, 6, len(data), 0)
        (folder / "__properties_version1.0").write_bytes(table)

    def outlook(properties, attachment=None):
        folder = tmp_path_factory.mktemp("outlook")
        store(folder, bytes(32), {0x0037: "Plans", 0x0C1A: "Sam", 0x0C1F: "sam@example.org"} | properties)
        if attachment:
            store(folder / "__attach_version1.0_#00000000", bytes(8), {0x3707: "notes.txt", 0x3701: attachment})
        names = [path.name for path in folder.iterdir()]
        subprocess.run(["gsf", "createole", "a.msg", *names], cwd=folder, check=True, capture_output=True)
        return (folder / "a.msg").read_bytes()

    return outlook


def test_an_outlook_message_gives_its_headers_body_and_attachments(read, outlook):
    mail, notes = read("a.msg", outlook({0x1000: HUMAN[0]}, HUMAN[1].encode()), attachments=True)
    assert (mail.headers.sender, mail.headers.subject) == ('"Sam" <sam@example.org>', "Plans")
    assert (mail.document.kind, text_of(mail), text_of(notes)) == ("mail", HUMAN[0], HUMAN[1])


def test_an_outlook_message_s_html_is_preferred_for_its_marked_quotes(read, outlook):
    [mail] = read("a.msg", outlook({0x1000: "Yes. Why?", 0x1013: b"<p>Yes.</p><blockquote>Why?</blockquote>"}))
    assert [(block.text, block.hint) for block in mail.document.blocks] == [("Yes.", None), ("Why?", "quote")]


def test_an_outlook_message_that_cannot_be_read_says_why(read, outlook):
    assert "S/MIME" in read("a.msg", outlook({0x001A: "IPM.Note.SMIME"}, b"\x30\x80"))[0].problem
    whole = outlook({0x1000: HUMAN[0]})
    for length in range(512, len(whole), 256):
        [item] = read("a.msg", whole[:length])
        assert item.problem.startswith(("cut short", "damaged")), length


def test_a_saved_page_keeps_its_block_quotes(read):
    page = message(f"<meta charset=utf-8><p>“Café”</p><blockquote>{HUMAN[0]}</blockquote>", subtype="html")
    page.make_related()
    page.add_related(b"\x89PNG", "image", "png")
    [item] = read("a.mhtml", bytes(page))
    assert (item.document.kind, item.headers, text_of(item)) == ("page", None, f"“Café”\n\n{HUMAN[0]}")
    assert "cut short" in read("a.mhtml", bytes(page)[:-60])[0].problem
