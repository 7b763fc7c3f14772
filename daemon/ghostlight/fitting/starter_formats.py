"""A reader for each file format among the starter corpus's sources."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec import json

from ghostlight.fitting.corpus import Label


class Text(NamedTuple):
    text: str
    label: Label
    group: object = None
    """The prompt, document or author, within the source. None stands for the whole file."""
    domain: str | None = None
    """Where it differs from the source's."""


Reader = Callable[[str], Iterator[Text]]

_PARAGRAPHS_AN_EXCERPT = 4
_SENTENCE_END = r"""[.!?]["'”’]?(?=\s|$)"""
# The model was given the first 30 tokens, which are never more than 30 words.
_AFTER_THE_PROMPT = re.compile(rf"(?:\S+\s+){{30}}.*?{_SENTENCE_END}(.*{_SENTENCE_END})", re.DOTALL)
_TREEBANK_GENRES = {"weblog": "blog", "newsgroup": "forum", "answers": "qa", "reviews": "review", "email": "email"}


def pubmed_abstracts(content: str) -> Iterator[Text]:
    for number, abstract in json.decode(content).items():
        yield Text("\n\n".join([*abstract["CONTEXTS"], abstract["LONG_ANSWER"]]), "human", number)


def wikipedia_leads(content: str) -> Iterator[Text]:
    """The file also has summaries, which a program made. Most paragraph breaks are lost: "century.The"."""
    for lead, number in json.decode(content)["shortened_wiki_lead_section"].items():
        yield Text(re.sub(r"\n|(?<=[a-z\d]{2}\.)(?=[A-Z][a-z])", "\n\n", lead), "human", number)


def personal_mail(content: str) -> Iterator[Text]:
    for mail in json.Decoder().decode_lines(content):
        yield Text(mail["email"].replace("\r\n", "\n"), "human")


def novel(content: str) -> Iterator[Text]:
    paragraphs = re.split(r"\n\s*\n", content)
    for start in range(0, len(paragraphs), _PARAGRAPHS_AN_EXCERPT):
        yield Text("\n\n".join(paragraphs[start : start + _PARAGRAPHS_AN_EXCERPT]), "human")


def treebank(content: str) -> Iterator[Text]:
    """CoNLL-U, whose comments hold the sentences as they were written."""
    for document in content.split("# newdoc id = ")[1:]:
        name = document.partition("\n")[0]
        paragraphs = (re.findall(r"^# text = (.*)", part, re.MULTILINE) for part in document.split("# newpar"))
        text = "\n\n".join(" ".join(sentences) for sentences in paragraphs if sentences)
        yield Text(text, "human", name, _TREEBANK_GENRES.get(name.partition("-")[0]))


def continuations(content: str) -> Iterator[Text]:
    """Both sides lose the human opening that they share, and a last sentence that was cut off."""
    sides = json.decode(content)
    labels: dict[str, Label] = {"original": "human", "sampled": "llm"}
    for side, label in labels.items():
        for text in sides[side]:
            if found := _AFTER_THE_PROMPT.match(text):
                yield Text(found[1], label, " ".join(text.split()[:8]))


def hotel_reviews(content: str) -> Iterator[Text]:
    for review in _records(content):
        parts = [part for part in (review["Upside_Review"], review["Downside_Review"]) if part.lower() != "nan"]
        yield Text("\n\n".join(parts), "llm" if "Prompt_Language" in review else "human", review["Hotel Name"])


def reddit_posts(content: str) -> Iterator[Text]:
    labels: dict[str, Label] = {"real": "human", "generated": "llm"}
    for number, post in enumerate(_records(content)):
        if post["Source"] in labels:
            yield Text(post["Text"], labels[post["Source"]], number)


def prompted_writing(content: str) -> Iterator[Text]:
    for run in json.decode(content).values():
        for sample in run["samples"]:
            yield Text(sample.get("output") or "", "llm", sample["prompt_index"])


def essays(content: str) -> Iterator[Text]:
    """Each model's file has the same titles in the same order."""
    for number, essay in enumerate(json.decode(content)):
        yield Text(essay or "", "llm", number)


def reference_letters(content: str) -> Iterator[Text]:
    for letter in _records(content):
        yield Text(letter["chatgpt_gen"].replace("<return>", "\n"), "llm", letter["seed_last_name"])


def workplace_mail(content: str) -> Iterator[Text]:
    for mail in json.decode(content):
        yield Text(re.sub(r"\A\W*Subject:.*", "", mail["email_text"] or ""), "llm", mail["scenario_id"])


def _records(content: str) -> Iterator[dict[str, Any]]:
    return csv.DictReader(io.StringIO(content), restval="")
