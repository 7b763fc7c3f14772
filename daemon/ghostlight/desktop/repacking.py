"""Turns an installed package back into a wheel, for when the wheel that it came from is gone."""

import csv
import io
import zipfile
from email import message_from_string
from importlib.metadata import Distribution
from pathlib import Path

ADDED_ON_INSTALLING = ("INSTALLER", "REQUESTED", "RECORD", "direct_url.json")


def repack(package: Distribution, folder: Path) -> Path:
    tags = [tag.split("-") for tag in message_from_string(package.read_text("WHEEL") or "").get_all("Tag", [])]
    tag = "-".join(".".join(sorted(set(parts))) for parts in zip(*tags, strict=True))
    wheel = folder / f"{package.name.replace('-', '_')}-{package.version}-{tag}.whl"
    record = io.StringIO()
    rows = csv.writer(record)
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
        for file in package.files or []:
            is_metadata = file.parts[0].endswith(".dist-info")
            if is_metadata and file.name == "RECORD":
                record_name = file.as_posix()
            # Commands lie outside the package's folder, and installing makes them again.
            if file.hash and file.parts[0] != ".." and not (is_metadata and file.name in ADDED_ON_INSTALLING):
                packed.write(file.locate(), file.as_posix())
                rows.writerow([file.as_posix(), f"{file.hash.mode}={file.hash.value}", file.size])
        rows.writerow([record_name, "", ""])
        packed.writestr(record_name, record.getvalue())
    return wheel
