"""A file's result in words: whether its marks cover part or all of it, or why nothing was judged."""

from ghostlight.readers.document import Omission
from ghostlight.readers.item import Item
from ghostlight.results import DocumentResult, Wording
from ghostlight.wording import OMISSIONS, summarise

_THROUGHOUT = 0.9


def document_wording(item: Item, result: DocumentResult) -> Wording:
    wording = summarise(result)
    if item.problem:
        return Wording(wording.title, f"{item.problem[0].upper()}{item.problem[1:]}.")
    judged = [passage for passage in result.passages if not passage.reason]
    if result.verdict in ("no_sign", "not_checked") or len(judged) == 1:
        return wording
    reaching = sum(passage.word_count for passage in judged if passage.verdict == result.verdict)
    is_throughout = reaching >= _THROUGHOUT * sum(passage.word_count for passage in judged)
    return Wording(f"{wording.title}{' throughout' if is_throughout else ', in part'}", wording.explanation)


def main_omission(item: Item, left_out: dict[Omission, int]) -> str:
    """Why nothing was judged, in a few words."""
    if item.problem or not left_out:
        return item.problem or "no text"
    return OMISSIONS[max(left_out, key=left_out.__getitem__)]
