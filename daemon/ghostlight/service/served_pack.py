"""The pack that the daemon serves, from its download to a running engine."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ghostlight import limits, packs
from ghostlight.errors import GhostlightError
from ghostlight.service.protocol import State

if TYPE_CHECKING:
    from ghostlight.pipeline import Checker


class ServedPack:
    """`load`, `unload` and `close` block. The attributes may be read from any thread."""

    def __init__(self, name: str, on_change: Callable[[], None]) -> None:
        self.name = name
        self.checker: Checker | None = None
        self.state: State = "loading"
        self.detail: str | None = None
        self.wanted = True
        """Clearing this breaks off a download."""
        self._on_change = on_change

    def load(self) -> None:
        # These bring in numpy, and the daemon listens before that.
        from ghostlight.engine.install import install_pack, is_installed
        from ghostlight.pipeline import Checker

        pack = packs.find_pack(self.name)
        self._enter("loading" if is_installed(pack) else "downloading")
        # Also replaces an installed file that has been damaged.
        install_pack(pack, self._show_progress)
        self._enter("loading")
        self.checker = self.checker or Checker(pack)
        self.checker.engine.start()
        self._enter("ready")

    def fail(self, cause: str) -> None:
        self._enter("failed", cause)

    def unload(self) -> None:
        """Free the engine's memory. The next batch starts it again."""
        if self.checker:
            self.checker.engine.stop()

    def close(self) -> None:
        if self.checker:
            self.checker.close()

    def _show_progress(self, done: int, total: int) -> None:
        if not self.wanted:
            raise GhostlightError("the download was broken off")
        self._enter("downloading", f"{100 * done // max(total, 1)}% of {total / limits.MEGABYTE:.0f} MB")

    def _enter(self, state: State, detail: str | None = None) -> None:
        if (state, detail) != (self.state, self.detail):
            self.detail, self.state = detail, state
            self._on_change()
