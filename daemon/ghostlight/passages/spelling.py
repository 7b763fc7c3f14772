"""Whether a string is an English word. Only unusual text asks, so the list is loaded on first use."""

import functools
from collections.abc import Container


def is_word(text: str) -> bool:
    return text.lower() in _words()


@functools.cache
def _words() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker("en").word_frequency.keys())
