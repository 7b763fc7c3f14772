"""Each verdict in plain words, for every interface. They state how often people score this high, never who wrote."""

import math
from collections.abc import Mapping

from ghostlight.readers.document import Omission, Reason
from ghostlight.results import DocumentResult, PassageResult, Verdict, Wording

TITLES: dict[Verdict, str] = {
    "likely_ai": "Likely written by a language model",
    "possibly_ai": "Possibly written by a language model",
    "no_sign": "No sign of a language model",
    "not_checked": "Not judged",
}
LABELS: dict[Verdict, str] = {
    "likely_ai": "likely AI",
    "possibly_ai": "possibly AI",
    "no_sign": "no sign found",
    "not_checked": "not checked",
}
"""Where a title does not fit: in a table, or beside a passage."""
OMISSIONS: dict[Omission, str] = {
    "quoted": "quoted or forwarded",
    "signature": "signature or footer",
    "code": "code",
    "hidden": "hidden",
    "language": "not English",
    "not_prose": "not prose",
    "too_short": "too short",
}
_REASONS: dict[Reason, str] = {
    "too_short": "This is too short to judge. Ghostlight needs {fewest_words} words, and does better with more.",
    "language": "This does not look like English, the only language that Ghostlight can judge.",
    "not_prose": "This is not running prose. Code, tables, lists of links and repeated text cannot be judged.",
}
_NOT_A_PERSON = "That does not show that a person wrote it."
_LIKELY_RATE = 0.001
"""A passage this rare needs no other explanation, and a commoner rate would contradict "likely"."""


def describe(result: PassageResult, fewest_words: int) -> Wording:
    sentences = [_REASONS[result.reason].format(fewest_words=fewest_words)] if result.reason else []
    rate = result.human_rate
    if result.by_context and (rate is None or rate > _LIKELY_RATE):
        sentences.append("It was judged with the same writer's text around it. Together, people rarely score so high.")
    elif rate is not None:
        sentences.append(f"{rarity(rate)} human paragraphs score this high.")
    if result.verdict == "no_sign":
        sentences.append(_NOT_A_PERSON)
    return Wording(TITLES[result.verdict], " ".join(sentences))


def summarise(result: DocumentResult) -> Wording:
    """A document's verdict, how much of it is marked, and what was left out."""
    sentences = [describe_marks(result), describe_left_out(result.left_out, result.fewest_words)]
    return Wording(TITLES[result.verdict], " ".join(filter(None, sentences)) or "There is no text.")


def describe_marks(result: DocumentResult) -> str:
    """Empty if nothing was judged."""
    judged = [passage for passage in result.passages if passage.verdict != "not_checked"]
    checked = _counted(len(judged), "checked passage")
    if marked := sum(passage.marked for passage in judged):
        return f"{marked:,} of {checked} marked, {describe_share(result.share)} of the checked words."
    if suspect := sum(passage.verdict != "no_sign" for passage in judged):
        return f"{suspect:,} of {checked} scored high, but not high enough for a mark at this sensitivity."
    return f"Nothing marked in {checked}." if judged else ""


def describe_left_out(left_out: Mapping[Omission, int], fewest_words: int) -> str:
    """The largest cause first. Empty if every word was judged."""
    causes = sorted((cause for cause in left_out if left_out[cause]), key=lambda cause: -left_out[cause])
    minimum = {"too_short": f" (the minimum is {fewest_words} words)"}
    counts = (f"{_counted(left_out[cause], 'word')} {OMISSIONS[cause]}{minimum.get(cause, '')}" for cause in causes)
    return f"Left out: {', '.join(counts)}." if causes else ""


def describe_share(share: float) -> str:
    """Never 0% of something, nor 100% of less than all."""
    return f"{min(max(round(share * 100), 1), 99) if 0 < share < 1 else round(share * 100)}%"


def rarity(human_rate: float) -> str:
    """Rounded so that it never overstates."""
    if human_rate >= 0.02:
        return f"About {math.ceil(round(human_rate * 100, 6))} in 100"
    one_in = math.ceil(1 / max(human_rate, 1e-6)) - 1
    return f"Fewer than 1 in {one_in - one_in % 10 ** (len(str(one_in)) - 1):,}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
