"""Items stream through the daemon if it can take them, and otherwise through a model in this process."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

from msgspec.structs import replace

from ghostlight.checking.records import CheckedDocument, record
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.document import Document
from ghostlight.readers.item import Item
from ghostlight.results import DocumentResult, Options
from ghostlight.service import client

if TYPE_CHECKING:
    from ghostlight.packs import PackInfo
    from ghostlight.pipeline import Checker

OnProgress = Callable[[Item, float], None]
"""Gets the item that is due next, and the share of it that is done."""

_NOTHING_JUDGED = DocumentResult([], {}, 0)


class Answer(NamedTuple):
    item: Item
    document: CheckedDocument


class Session:
    """A context manager, for one thread at a time. A model that it loads stays loaded until it closes."""

    def __init__(self, prepare: Callable[["PackInfo"], None]) -> None:
        """`prepare` sees to a pack's model files before they are loaded."""
        self._prepare = prepare
        self._loaded: dict[str, Checker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._loaded:
            self._loaded.popitem()[1].close()

    def check(
        self, items: Iterable[Item], options: Options, pack: str, on_progress: OnProgress | None = None
    ) -> Iterator[Answer]:
        """An answer for every item, in order."""
        unread = iter(items)
        # Each item that was sent and is not answered yet, followed by those after it that have no text to send.
        waiting: deque[Item] = deque()

        def answer(item: Item, outcome: client.Outcome = _NOTHING_JUDGED) -> Answer:
            if isinstance(outcome, InputError):
                return answer(replace(item, problem=str(outcome), failed=True))
            return Answer(item, record(item, outcome, pack, options.sensitivity))

        def further() -> Iterator[Document]:
            for item in unread:
                waiting.append(item)
                if not item.problem:
                    yield item.document

        def documents() -> Iterator[Document]:
            return chain([item.document for item in waiting if not item.problem], further())

        def report(done: int, total: int) -> None:
            if on_progress:
                on_progress(waiting[0], done / max(total, 1))

        # No model is loaded before there is text, so a wrong file name costs nothing.
        for item in unread:
            if not item.problem:
                waiting.append(item)
                break
            yield answer(item)
        for outcome in self._outcomes(documents, options, pack, report) if waiting else ():
            while waiting[0].problem:
                yield answer(waiting.popleft())
            yield answer(waiting.popleft(), outcome)
            while waiting and waiting[0].problem:
                yield answer(waiting.popleft())
        yield from map(answer, waiting)

    def _outcomes(
        self,
        unanswered: Callable[[], Iterator[Document]],
        options: Options,
        pack: str,
        on_progress: Callable[[int, int], None],
    ) -> Iterator[client.Outcome]:
        if daemon := _daemon_with(pack):
            try:
                with daemon:
                    yield from daemon.check(unanswered(), options, on_progress)
                return
            except client.DaemonLostError:
                pass
        yield from self._checker(pack).outcomes(unanswered(), options, on_progress)

    def _checker(self, name: str) -> "Checker":
        from ghostlight.packs import find_pack
        from ghostlight.pipeline import Checker

        if name not in self._loaded:
            self.close()
            pack = find_pack(name)
            self._prepare(pack)
            self._loaded[name] = Checker(pack)
        return self._loaded[name]


def _daemon_with(pack: str) -> client.Client | None:
    try:
        daemon = client.connect()
    except GhostlightError:  # It is full, frozen or of another version.
        return None
    if daemon and daemon.last_status.pack != pack:
        daemon.close()
        return None
    return daemon
