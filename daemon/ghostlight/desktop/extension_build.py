"""Builds each target's extension from the one source tree, without Node."""

import base64
import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

from ghostlight import __version__, paths
from ghostlight.desktop.extension_linker import link
from ghostlight.storage import replacing, write_atomically

TARGETS = ("chromium", "firefox", "thunderbird")
ENTRIES = ("content/web.js", "pages/welcome.js", "thunderbird/display.js")
"""Scripts that are linked with their imports, as NAME.linked.js."""


def merge(base: Any, patch: Any) -> Any:  # noqa: ANN401
    """A JSON merge patch (RFC 7386): null deletes a key, and a list replaces a list."""
    if not isinstance(patch, dict):
        return patch
    old = base if isinstance(base, dict) else {}
    merged = old | {key: merge(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def manifest(target: str) -> dict[str, Any]:
    manifests = paths.bundled("extension") / "manifests"
    base, overlay = (json.loads((manifests / f"{name}.json").read_bytes()) for name in ("base", target))
    return {**merge(base, overlay), "version": __version__}


def extension_id(target: str) -> str:
    fields = manifest(target)
    if "key" not in fields:
        return str(fields["browser_specific_settings"]["gecko"]["id"])
    # Chromium spells the first half of the key's hash with the letters a to p.
    digits = hashlib.sha256(base64.b64decode(fields["key"])).hexdigest()[:32]
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digits)


def contents(target: str, fields: dict[str, Any]) -> dict[str, bytes]:
    """Every file of the extension, by its path inside it."""
    root = paths.bundled("extension")
    left_out = ("manifests/", ".") if target == "thunderbird" else ("manifests/", ".", "thunderbird/")
    files = {}
    for file in sorted(root.rglob("*")):
        name = file.relative_to(root).as_posix()
        if not file.is_file() or name.startswith(left_out) or name.endswith(".d.ts"):
            continue
        if name in ENTRIES:
            files[name.replace(".js", ".linked.js")] = link(file, root).encode()
        elif not name.startswith("content/"):
            files[name] = file.read_bytes()
    return files | {"manifest.json": json.dumps(fields, indent=2).encode() + b"\n"}


def folder(target: str) -> Path:
    """It stays the same across upgrades, so that the browser needs to be shown it only once."""
    return paths.home() / "extension" / target


def build(target: str) -> Path:
    """Bring the loadable folder up to date. Unchanged files are left alone, since a browser may have them open."""
    destination = folder(target)
    files = {destination / name: content for name, content in contents(target, manifest(target)).items()}
    for file, content in files.items():
        if not file.is_file() or file.read_bytes() != content:
            write_atomically(file, content)
    for file in set(destination.rglob("*")) - set(files):
        # A name that starts with a dot is the draft of another build that is running now.
        if file.is_file() and not file.name.startswith("."):
            file.unlink(missing_ok=True)
    return destination


def archive(target: str, into: Path) -> Path:
    """The file to upload to the target's store. The same source gives the same bytes."""
    # The Chrome Web Store refuses a manifest that brings its own key.
    fields = merge(manifest(target), {"key": None})
    file = into / f"ghostlight-{target}-{__version__}.{'zip' if target == 'chromium' else 'xpi'}"
    with replacing(file) as draft, zipfile.ZipFile(draft, "w") as packed:
        for name, content in contents(target, fields).items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file
