"""Folders and archives."""

import os
import subprocess
import zipfile

import pytest

from ghostlight import limits
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions
from tests.documents import text_of, zipped
from tests.mails import mbox, message

FILES = {
    "essay 10.txt": b"Ten.",
    "essay 2.txt": b"Two.",
    "new/late.md": b"Late.",
    "drafts/old/first.txt": b"First.",
    "notes": b"Words with no suffix.",
    "photo.jpg": b"\xff\xd8\xff\0",
    "~$essay.docx": b"lock",
    ".git/HEAD.txt": b"ref",
    "__MACOSX/essay 2.txt": b"\0",
}


@pytest.fixture
def read_tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read_tree(files, name="in", **options):
        if name.endswith(".zip"):
            (tmp_path / name).write_bytes(zipped(files))
        for path, content in files.items():
            (tmp_path / "in" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / path).write_bytes(content)
        items = read_input(name, ReadOptions(**options))
        return {item.id.removeprefix(f"{name}/"): item.problem or text_of(item).strip() for item in items}

    return read_tree


@pytest.mark.parametrize("name", ["in", "in.zip"])
def test_every_file_is_read_or_listed_and_none_is_guessed_at(read_tree, name):
    found = read_tree(FILES, name)
    assert found == {
        "essay 2.txt": "Two.",
        "essay 10.txt": "Ten.",
        "notes": "not a format that Ghostlight reads",
        "photo.jpg": "not a format that Ghostlight reads",
        "drafts/old/first.txt": "First.",
        "new/late.md": "Late.",
    }
    assert [name for name in found if "essay" in name] == ["essay 2.txt", "essay 10.txt"]


@pytest.mark.parametrize("name", ["in", "in.zip"])
@pytest.mark.parametrize("drafts", ["drafts", "drafts/", "./drafts/old", "drafts/*", "old/*.txt"])
def test_globs_exclude_files_and_folders(read_tree, name, drafts):
    assert set(read_tree(FILES, name, exclude=(drafts, "*.jpg", "essay ?.*"))) == {
        "essay 10.txt",
        "notes",
        "new/late.md",
    }


def test_a_named_format_is_for_the_files_without_a_known_suffix(read_tree):
    assert read_tree({"1.": bytes(message("Mail.")), "a.txt": b"Text."}, format="eml") == {
        "1.": "Mail.",
        "a.txt": "Text.",
    }


def test_a_loop_and_a_pipe_are_listed_and_not_entered(read_tree, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    os.mkfifo(tmp_path / "in/pipe.txt")
    assert read_tree({}) == {"loop": "a link to a folder", "pipe.txt": "not a regular file"}


def test_apple_mail_s_folders_give_their_messages_alone(read_tree):
    mail = bytes(message("Stored. " * 20, cte="quoted-printable"))
    stored = "Inbox.mbox/0A1B/Data"
    files = {
        "Exported.mbox/mbox": mbox([message("Exported.")]),
        "Exported.mbox/table_of_contents": b"\0",
        "Inbox.mbox/Info.plist": b"<plist/>",
        f"{stored}/Messages/7.partial.emlx": b"%-10d\n%s<?xml?><plist/>" % (len(mail), mail),
        f"{stored}/Attachments/7/2/notes.txt": b"Attached.",
    }
    found = ["Exported.", ("Stored. " * 20).strip()]
    assert list(read_tree(files).values()) == found
    assert list(read_tree(files, attachments=True).values()) == [found[0], "Attached.", found[1]]


def test_archives_nest_to_a_limit(read):
    content = zipped({"a.txt": "Words."})
    for _ in range(limits.MAX_CONTAINER_DEPTH - 1):
        content = zipped({"in.zip": content})
    assert text_of(*read("a.zip", content)) == "Words."
    assert "archives or attachments deep" in read("a.zip", zipped({"in.zip": content}))[0].problem


@pytest.fixture
def bomb(monkeypatch):
    """One that unpacks to just under the floor."""
    monkeypatch.setattr(limits, "UNPACKING_FLOOR_BYTES", 3 * limits.MEGABYTE)
    return b"a" * (2 * limits.MEGABYTE)


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.odt", "a.epub"])
def test_a_bomb_is_refused_before_anything_is_unpacked(read, bomb, name):
    [item] = read(name, zipped({"a.txt": bomb, "b.txt": bomb}))
    assert item.problem == "too large: it unpacks to 4 MB, and the limit for this file is 3 MB"


def test_nested_archives_share_one_limit(read, bomb):
    inner = zipped({"a.txt": bomb})
    first, second = read("a.zip", zipped({"1.zip": inner, "2.zip": inner}))
    assert (first.problem, second.problem[:9]) == (None, "too large")


def test_a_file_that_understates_its_size_is_not_unpacked_past_it(read, bomb):
    lie = zipped({"a.txt": bomb}).replace(len(bomb).to_bytes(4, "little"), (100).to_bytes(4, "little"))
    assert "damaged" in read("a.zip", lie)[0].problem


def test_too_many_files_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_FILES", 2)
    assert "the limit is 2 files" in read("a.zip", zipped(dict.fromkeys("abc", "")))[0].problem


def test_what_cannot_be_unpacked_says_why(read, tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    subprocess.run(["zip", "-qP", "secret", "locked.zip", "a.txt"], cwd=tmp_path, check=True)
    assert read("a.zip", (tmp_path / "locked.zip").read_bytes())[0].problem == "encrypted with a password"
    assert "another method" in read("a.zip", zipped({"a.txt": "Words."}, zipfile.ZIP_BZIP2))[0].problem
    assert "cut short" in read("a.zip", zipped({"a.txt": "Words."})[:-30])[0].problem
