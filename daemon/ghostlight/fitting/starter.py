"""Fetching the starter corpus, and writing it as labelled JSON Lines."""

import csv
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ghostlight.download import OnProgress, download
from ghostlight.errors import GhostlightError
from ghostlight.fitting.starter_sources import SOURCES, File, Source
from ghostlight.storage import write_atomically

CREDITS = "starter-corpus-credits.md"
FEWEST_WORDS = 20


def fetch_source(source: Source, folder: Path, mirror: str, on_progress: OnProgress | None = None) -> Path:
    """A source that is already there is kept, and so are the finished downloads of one that was broken off."""
    target = folder / f"{source.name}.jsonl"
    if target.exists():
        return target
    downloads = folder / f".{source.name}.download"
    copies = {file: downloads / Path(file.path).name for file in source.files}
    for file, copy in copies.items():
        download(f"{mirror.rstrip('/')}/{source.repository}/{file.commit}/{file.path}", copy, None, on_progress)
    try:
        unique = {row["text"]: row for file, copy in copies.items() for row in _rows(source, file, copy)}
    finally:
        # Also after a failure, so that the next run does not stumble on the same bad copy.
        shutil.rmtree(downloads, ignore_errors=True)
    write_atomically(target, msgspec.json.Encoder().encode_lines(unique.values()))
    return target


def write_credits(folder: Path) -> Path:
    lines = [
        "# Credits of the starter corpus",
        "",
        "Licences are as each repository states them. The texts were reformatted, and some were shortened.",
        "Human texts that a repository collected from elsewhere keep their own copyright holders.",
    ]
    for source in SOURCES:
        lines += ["", f"## {source.name}.jsonl", "", f"- Maker: {source.maker}", f"- Licence: {source.licence}"]
        lines += [f"- <https://github.com/{source.repository}/blob/{file.commit}/{file.path}>" for file in source.files]
    write_atomically(folder / CREDITS, "\n".join([*lines, ""]).encode())
    return folder / CREDITS


def _rows(source: Source, file: File, copy: Path) -> Iterator[dict[str, str]]:
    try:
        texts = [one for one in source.read(copy.read_text("utf-8-sig")) if len(one.text.split()) >= FEWEST_WORDS]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise GhostlightError(f"{file.path} is not in the expected format ({type(error).__name__}: {error})") from error
    if not texts:
        raise GhostlightError(f"{file.path} holds no texts")
    for text, label, group, domain in texts:
        yield {
            "text": text.strip(),
            "label": label,
            "group": f"{source.name}:{copy.stem if group is None else group}",
            "domain": domain or source.domain,
            **({"generator": file.generator} if file.generator and label == "llm" else {}),
        }
