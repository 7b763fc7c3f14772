"""The tray's icon in each state: the extension's icon, with a badge whose shape says as much as its colour."""

from functools import cache

from PIL import Image, ImageDraw, ImageEnhance

from ghostlight import paths
from ghostlight.service.protocol import State

SIZE = 64
BADGE_COLOURS: dict[State, str] = {
    "downloading": "#1a6fd1",
    "loading": "#1a6fd1",
    "busy": "#1b8a4b",
    "paused": "#555b66",
    "failed": "#d12f2f",
}
# Each symbol is a few white bars, on the 128-pixel icon.
_DOTS = [(62, 84, 76, 98), (83, 84, 97, 98), (104, 84, 118, 98)]
BADGE_BARS: dict[State, list[tuple[int, int, int, int]]] = {
    "downloading": _DOTS,
    "loading": _DOTS,
    "busy": [(70, 70, 110, 78), (70, 86, 110, 94), (70, 102, 98, 110)],
    "paused": [(72, 70, 84, 110), (96, 70, 108, 110)],
    "failed": [(84, 64, 96, 96), (84, 104, 96, 116)],
}


@cache
def picture(state: State) -> Image.Image:
    image = Image.open(paths.bundled("extension") / "icons" / "128.png").convert("RGBA")
    if state not in ("ready", "busy"):
        image = ImageEnhance.Color(image).enhance(0)
    if state in BADGE_COLOURS:
        draw = ImageDraw.Draw(image)
        draw.ellipse((52, 52, 127, 127), fill=BADGE_COLOURS[state], outline="white", width=3)
        for bar in BADGE_BARS[state]:
            draw.rounded_rectangle(bar, radius=4, fill="white")
    return image.resize((SIZE, SIZE), Image.Resampling.LANCZOS)
