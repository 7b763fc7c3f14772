"""What a pack's numbers depend on besides its weights. The defaults are what format 1 took for granted."""

from typing import Literal

from msgspec import Struct

from ghostlight.packs.context import ContextRule
from ghostlight.passages.splitting import PassageRules

_FORMAT_1_FUNCTION_WORDS = (
    "a about after all also an and any are as at be because been before but by can could did do does each for from "
    "had has have he her his how i if in into is it its just may me more my no not of on one or our out over she "
    "should so some such than that the their them then there these they this through to up us was we were what when "
    "where which while who will with without would you your"
)


class Rules(Struct, frozen=True):
    language: Literal["en"] = "en"
    features: Literal[1] = 1
    """The version of the n-gram hashing."""
    function_words: str = _FORMAT_1_FUNCTION_WORDS
    """The words that keep their spelling in a word-shape n-gram."""
    passages: PassageRules = PassageRules()
    context: ContextRule = ContextRule()
