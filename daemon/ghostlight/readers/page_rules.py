"""The rules for reading a page, which the extension's reader takes from the same file."""

import json
import re

from ghostlight import paths

_RULES = json.loads((paths.bundled("extension") / "content" / "reading-rules.json").read_bytes())

SELECTORS: dict[str, str] = {name: ", ".join(parts) for name, parts in _RULES["selectors"].items()}
PATTERNS = {name: re.compile("|".join(parts), re.IGNORECASE) for name, parts in _RULES["patterns"].items()}
CHARACTERS: dict[str, int] = _RULES["characters"]
BYLINE_DEPTH: int = _RULES["bylineDepth"]
