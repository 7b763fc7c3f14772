"""Joins an ES module and its imports into one classic script, since a content script cannot be a module.

Loading modules at run time would need files that any web page could fetch, and fails in Thunderbird.
"""

import json
import re
from pathlib import Path

from ghostlight.errors import GhostlightError

IMPORT = re.compile(r'^import (\{[\w\s,]+\}|\w+) from "(\.[^"]+)"(?: with \{ type: "text" \})?;$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async )?function\*?|class|const) (\w+)", re.MULTILINE)
LEFT_OVER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def link(entry: Path, root: Path) -> str:
    """Each module becomes a function that runs once, after its imports, and returns its exports."""
    root = root.resolve()
    definitions: dict[str, str] = {}

    def add(file: Path, importers: tuple[Path, ...]) -> str:
        name = file.relative_to(root).as_posix()
        if file in importers:
            raise GhostlightError(f"cannot link {name}: it imports itself")
        if name not in definitions:
            source = file.read_text("utf-8")
            definitions[name] = define(source, file, importers) if file.suffix == ".js" else json.dumps(source)
        return f"modules[{json.dumps(name)}]"

    def define(source: str, file: Path, importers: tuple[Path, ...]) -> str:
        def bind(found: re.Match[str]) -> str:
            return f"const {found[1]} = {add((file.parent / found[2]).resolve(), (*importers, file))};"

        exports = ", ".join(name for _, name in EXPORT.findall(source))
        body = EXPORT.sub(r"\1 \2", IMPORT.sub(bind, source))
        if unknown := LEFT_OVER.search(body):
            raise GhostlightError(f"cannot link {file.name}: unsupported form `{unknown[0]}`")
        return f"(() => {{\n{body}return {{ {exports} }};\n}})()"

    add(entry.resolve(), ())
    modules = "".join(f"\nmodules[{json.dumps(name)}] = {value};\n" for name, value in definitions.items())
    return f'(() => {{\n"use strict";\nconst modules = {{}};\n{modules}}})();\n'
