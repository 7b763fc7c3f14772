"""Each verdict in plain words, for every interface. They state how often people score this high, never who wrote."""

import math

from ghostlight.readers.document import Reason
from ghostlight.results import PassageResult, Verdict, Wording

TITLES: dict[Verdict, str] = {
    "likely_ai": "Likely written by a language model",
    "possibly_ai": "Possibly written by a language model",
    "no_sign": "No sign of a language model",
    "not_checked": "Not judged",
}
_REASONS: dict[Reason, str] = {
    "too_short": "This is too short to judge. Ghostlight needs {fewest_words} words, and does better with more.",
    "language": "This does not look like English, the only language that Ghostlight can judge.",
    "not_prose": "This is not running prose. Code, tables, lists of links and repeated text cannot be judged.",
}


def describe(result: PassageResult, fewest_words: int) -> Wording:
    sentences = [_REASONS[result.reason].format(fewest_words=fewest_words)] if result.reason else []
    if result.human_rate is not None:
        sentences.append(f"{rarity(result.human_rate)} human paragraphs score this high.")
    if result.by_context:
        sentences.append("The same writer's other paragraphs decided this verdict.")
    if result.verdict == "no_sign":
        sentences.append("That does not show that a person wrote it.")
    return Wording(TITLES[result.verdict], " ".join(sentences))


def rarity(human_rate: float) -> str:
    """Rounded so that it never overstates."""
    if human_rate >= 0.02:
        return f"About {math.ceil(human_rate * 100)} in 100"
    one_in = math.ceil(1 / max(human_rate, 1e-6)) - 1
    return f"Fewer than 1 in {one_in - one_in % 10 ** (len(str(one_in)) - 1):,}"
