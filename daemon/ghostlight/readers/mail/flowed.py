"""format=flowed (RFC 3676): a line that ends in a space continues on the next."""

import re

_SIGNATURE_DELIMITER = "-- "


def unflow(text: str, delete_space: bool) -> str:
    lines: list[list[str]] = []
    flowing_depth = None
    for line in re.split(r"\r?\n", text):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_delimiter = content == _SIGNATURE_DELIMITER
        # An empty line is kept: senders leave stray spaces at the ends of paragraphs.
        if depth != flowing_depth or is_delimiter or not content.strip():
            lines.append([">" * depth + " "] if depth else [])
        flows = content.endswith(" ") and not is_delimiter and not content.isspace()
        lines[-1].append(content[:-1] if flows and delete_space else content)
        flowing_depth = depth if flows else None
    return "\n".join(map("".join, lines))
