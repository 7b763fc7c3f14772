"""Which elements of an HTML document its own CSS hides, as far as can be told without laying it out."""

import re
from collections.abc import Iterable, Mapping

Style = Mapping[str, str]

_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_ONE_PIXEL = ("1px", "1pt")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_PIECE = re.compile(r"([^{}]*)([{}]|\Z)")
_NAME = re.compile(r"[.#][\w-]+")
_SIMPLE_SELECTOR = re.compile(r"\w*([.#][\w-]+)")


def parse_style(declarations: str) -> Style:
    pairs = (part.partition(":") for part in declarations.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}


def hides(style: Style) -> bool:
    """Whether nothing inside an element of this style can be seen."""
    if style.get("display") == "none" or style.get("visibility") == "hidden" or _is_zero(style.get("opacity")):
        return True
    sizes = ("height", "max-height", "width", "max-width")
    return style.get("overflow") == "hidden" and any(_is_zero(style.get(size)) for size in sizes)


def is_illegible(font_size: str) -> bool:
    """Unlike `hides`, a child can undo this: mail templates set size 0 on their layout cells."""
    return _is_zero(font_size) or font_size in _ONE_PIXEL


def hidden_names(sheets: Iterable[str]) -> set[str]:
    """The ".class" and "#id" names that a plain rule hides, and that no other rule may show again."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in sheets:
        preludes: list[str] = []
        for text, brace in _CSS_PIECE.findall(_CSS_COMMENT.sub("", sheet)):
            if brace == "{":
                preludes.append(text.rpartition(";")[2].replace("<!--", ""))
            elif preludes:
                selectors, style = preludes.pop(), parse_style(text)
                if not hides(style):
                    if style.keys() & {"display", "visibility", "opacity", "height", "max-height", "animation"}:
                        shown.update(_NAME.findall(selectors))
                elif not preludes:  # Inside @media, it holds for some screens only.
                    matches = (_SIMPLE_SELECTOR.fullmatch(selector.strip()) for selector in selectors.split(","))
                    hidden.update(match[1] for match in matches if match)
    return hidden - shown


def _is_zero(value: str | None) -> bool:
    return value is not None and len(value) < 20 and _ZERO.fullmatch(value) is not None
