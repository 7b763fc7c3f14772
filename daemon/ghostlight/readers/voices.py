"""Who is speaking in each block of a page. docs/reading.md gives the rules; content/voices.js does the same steps."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from ghostlight.readers.document import Hint
from ghostlight.readers.page_rules import BYLINE_DEPTH, CHARACTERS, PATTERNS

Span = tuple[int, int]
"""The first block, and the one after the last."""
Credit = Literal["byline", "name"]
"""How a block tells who wrote its neighbours. A name is so weak a sign that it has to open its post."""

Declared = Literal["article", "comment"] | None
"""What the markup says that a box is."""

_FIRST_CLASS = re.compile(r"\s*([^\s\d]*)")


@dataclass(eq=False, slots=True)
class Box:
    """An element that can hold blocks."""

    tag: str
    classes: str
    parent: "Box | None"
    depth: int
    declared: Declared
    first: int
    end: int = 0

    @property
    def family(self) -> str:
        """Its first class up to any number, which is what repeats from post to post."""
        return _FIRST_CLASS.match(self.classes)[1]  # type: ignore[index]

    @property
    def kinship(self) -> str:
        """The same for posts that each have a wrapper of their own."""
        return f"{self.depth} {self.parent and self.parent.tag} {self.family}"


@dataclass(slots=True)
class PageBlock:
    text: str
    hint: Hint | None
    box: Box
    credit: Credit | None


def credit_of(text: str, hint: Hint | None, tag: str, authors: Sequence[str], link: str) -> Credit | None:
    """`authors` are the texts that the markup gives as an author or a time, and `link` is that of the first link."""
    if hint == "code" or tag == "figcaption":
        return None
    if len(text) > CHARACTERS["byline"]:
        if tag == "p":
            return None
        # A short comment can share one block with its byline.
        opening, text = text[: CHARACTERS["name"]], text[-CHARACTERS["name"] - 1 :]
        if authors and authors[0] in opening:
            return "byline"
    if PATTERNS["sentenceEnd"].search(text):
        return None
    if any(author in text for author in authors[-1:]) or (not hint and PATTERNS["date"].search(text)):
        return "byline"
    is_name = len(text) <= CHARACTERS["name"] and (text == link or PATTERNS["handle"].search(text))
    return "name" if is_name and not hint else None


def find_voices(boxes: Sequence[Box], blocks: Sequence[PageBlock]) -> list[str]:
    """The voice of each block: that of the innermost post around it. `boxes` are in the order of their start tags."""
    page = _Page([box for box in boxes if box.first < box.end], blocks)
    posts = {*page.declared_posts(), *page.repeated_posts(leading=True), *page.repeated_posts(leading=False)}
    unopened = sorted(posts, key=lambda post: (-post[0], post[1]))
    around: list[tuple[int, str]] = []
    voices = []
    for place in range(len(blocks)):
        while unopened and unopened[-1][0] == place:
            around.append((unopened.pop()[1], f"post {len(posts) - len(unopened)}"))
        while around and around[-1][0] <= place:
            around.pop()
        voices.append(around[-1][1] if around else "")
    return voices


class _Page:
    def __init__(self, boxes: Sequence[Box], blocks: Sequence[PageBlock]) -> None:
        self._boxes, self._blocks = boxes, blocks
        # Each list has its total before every block, so that a box is measured in constant time.
        self._characters = [0, *accumulate(len(block.text) for block in blocks)]
        self._prose = [0, *accumulate(map(_prose_length, blocks))]
        self._titles = [0, *accumulate(block.box.tag == "h1" for block in blocks)]

    def declared_posts(self) -> Iterator[Span]:
        """What the markup calls a comment or an article, but for the page's main text."""
        articles = [box for box in self._boxes if box.declared == "article"]
        siblings = Counter(box.parent for box in articles)
        cousins = Counter(box.kinship for box in articles)
        titled = Counter(box.depth for box in articles if self._has_title(box))
        after_title = {count: place for place, count in reversed(list(enumerate(self._titles)))}
        main = None
        for box in articles:
            is_alone = siblings[box.parent] == cousins[box.kinship] == 1
            prose_above = self._prose_in(after_title[self._titles[box.first]], box.first)
            leads = is_alone and 2 * prose_above < self._prose_in(box.first, box.end)
            if (self._has_title(box) and titled[box.depth] == 1) or (leads and (not main or box.end <= main.end)):
                main = box
            else:
                yield box.first, box.end
        yield from ((box.first, box.end) for box in self._boxes if box.declared == "comment")

    def repeated_posts(self, leading: bool) -> Iterator[Span]:
        """Boxes that have a byline in the same place as their siblings, or as the post that they answer."""
        shapes = self._shapes(leading)
        credited = [box for box in self._boxes if box in shapes and not self._has_title(box)]
        posts: set[Box] = set()
        for group in _grouped(credited, lambda box: (box.kinship, shapes[box])):
            if group[0].family and sum(self._prose_in(box.first, box.end) > 0 for box in group) > 1:
                posts.update(group)
        for group in _grouped(credited, lambda box: (box.parent, shapes[box])):
            if not any(self._prose_in(box.first, box.end) for box in group):
                yield from self._between_bylines(group) if leading else ()
            elif len(group) > 2 or (len(group) == 2 and group[0].family == group[1].family):
                posts.update(group)
        outermost: dict[str, Box] = {}
        for box in credited:
            outer = outermost.get(shapes[box])
            if not outer or outer.end <= box.first:
                outermost[shapes[box]] = box
            elif outer in posts or (outer.family == box.family and self._prose_in(box.first, box.end)):
                posts.update((outer, box))
        yield from ((box.first, box.end) for box in posts)

    def _shapes(self, leading: bool) -> dict[Box, str]:
        """For each box that opens (or closes) with a credit, the tags from the box down to it."""
        shapes: dict[Box, str] = {}
        places = range(len(self._blocks))
        for place in places if leading else reversed(places):
            block = self._blocks[place]
            if not block.credit or (block.credit == "name" and not leading):
                continue
            reach = CHARACTERS["reach"] if block.credit == "byline" else 0
            box: Box | None = block.box
            shape = ""
            while box and box not in shapes and block.box.depth - box.depth < BYLINE_DEPTH:
                first, end = (box.first, place) if leading else (place + 1, box.end)
                if self._characters[end] - self._characters[first] > reach:
                    break
                shapes[box] = shape = f"{box.tag} {shape}"
                box = box.parent
        return shapes

    def _between_bylines(self, bylines: Sequence[Box]) -> list[Span]:
        """A thread in which no element holds a post: bylines and bodies take turns, as rows of a table do."""
        parent = bylines[0].parent
        if len(bylines) < 3 or not parent:
            return []
        posts = list(pairwise([*(box.first for box in bylines), parent.end]))
        is_credited = all(
            any(block.credit == "byline" for block in self._blocks[box.first : box.end]) for box in bylines
        )
        return posts if is_credited and 2 * sum(self._prose_in(*post) > 0 for post in posts) > len(posts) else []

    def _prose_in(self, first: int, end: int) -> int:
        return self._prose[end] - self._prose[first]

    def _has_title(self, box: Box) -> bool:
        return self._titles[box.end] > self._titles[box.first]


def _grouped(boxes: Sequence[Box], key: Callable[[Box], Hashable]) -> Iterable[list[Box]]:
    groups = defaultdict(list)
    for box in boxes:
        groups[key(box)].append(box)
    return groups.values()


def _prose_length(block: PageBlock) -> int:
    fewest = CHARACTERS["byline" if block.credit else "body"]
    return len(block.text) if not block.hint and len(block.text) > fewest else 0
