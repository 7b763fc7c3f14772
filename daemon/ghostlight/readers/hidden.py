"""What an element's own attributes hide. Style sheets are not consulted: text that may be visible is read."""

import re
from collections.abc import Mapping

Attributes = Mapping[str, str | None]
Style = Mapping[str, str]

_ZERO = re.compile(r"0{0,9}\.?0{1,9}(?:[a-z]{1,4}|%)?")
_ONE_PIXEL = ("1px", "1pt")
_ANIMATED = ("transform", "transition", "animation", "animation-name", "will-change")


def parse_style(declarations: str) -> Style:
    pairs = (part.partition(":") for part in declarations.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}


def hides(tag: str, attributes: Attributes, style: Style) -> bool:
    """Whether nothing inside the element can be seen."""
    if tag == "body":  # A page that hides its whole body shows it by script.
        return False
    if attributes.get("hidden", "until-found") != "until-found" or (tag == "dialog" and "open" not in attributes):
        return True
    if not style:
        return False
    is_clear = style.get("visibility") == "hidden" or _is_zero(style.get("opacity"))
    if is_clear and not any(name in style for name in _ANIMATED):  # With those, it waits to fade in.
        return True
    sizes = ("height", "max-height", "width", "max-width")
    is_folded = style.get("overflow") == "hidden" and any(_is_zero(style.get(size)) for size in sizes)
    return is_folded or style.get("display") == "none"


def is_illegible(attributes: Attributes, style: Style, inherited: bool) -> bool:
    """Mail templates set size 0 on their layout cells, and any class, id or <font size> inside may undo it."""
    if "font-size" in style:
        return _is_zero(style["font-size"]) or style["font-size"] in _ONE_PIXEL
    return inherited and "font" not in style and attributes.keys().isdisjoint(("class", "id", "size"))


def _is_zero(value: str | None) -> bool:
    return value is not None and _ZERO.fullmatch(value) is not None
