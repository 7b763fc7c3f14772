"""Texts that the tests share: credited public-domain excerpts, and model-written paragraphs and mails."""

import re
from importlib.resources import files
from pathlib import Path

TEXTS = Path(__file__).parent / "texts"
EXAMPLE = (files("ghostlight.cli") / "example.md").read_text("utf-8")


def _credited(markdown: str) -> dict[str, str]:
    return dict(re.findall(r"^## (.+)\n\n(.+)", markdown, re.MULTILINE))


def _model_written(markdown: str) -> list[str]:
    return markdown.rpartition("paragraphs\n\n")[2].strip().split("\n\n")


CREDITED = _credited((TEXTS / "human.md").read_text("utf-8")) | _credited(EXAMPLE)
"""Twelve paragraphs of 70 to 150 words by their credits. Most are famous."""

HUMAN = list(CREDITED.values())
GENERATED = _model_written((TEXTS / "generated.md").read_text("utf-8")) + _model_written(EXAMPLE)
"""Twelve paragraphs of 80 to 140 words, in a chat assistant's style."""

HUMAN_MAIL = f"""Dear Madam,

{CREDITED["Abraham Lincoln, letter to Mrs. Bixby (1864)"]}

Yours, very sincerely and respectfully,
A. Lincoln
"""

GENERATED_MAILS = [(TEXTS / f"generated_mail_{name}.txt").read_text("utf-8") for name in ("proposal", "update")]
"""Bodies: a greeting, three paragraphs, a sign-off and a signature. No line is wrapped."""
