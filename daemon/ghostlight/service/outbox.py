"""One client's unsent messages. A client that does not read holds up only itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from ghostlight import limits
from ghostlight.service.protocol import DaemonMessage


class Outbox:
    def __init__(self, connection: ServerConnection) -> None:
        self._connection = connection
        self._frames: asyncio.Queue[bytes] = asyncio.Queue()
        self._unread = 0

    @property
    def stalled(self) -> bool:
        return self._unread > limits.STALLED_UNREAD_BYTES

    def send(self, message: DaemonMessage) -> None:
        if self._unread > limits.MAX_UNREAD_BYTES:
            # A closing handshake would only queue behind the rest.
            self._connection.transport.abort()
            return
        frame = msgspec.json.encode(message)
        self._unread += len(frame)
        self._frames.put_nowait(frame)

    async def drain(self, on_recovery: Callable[[], None]) -> None:
        """Runs until the connection closes. `on_recovery` is called when a stalled client has caught up."""
        with suppress(ConnectionClosed):
            while True:
                frame = await self._frames.get()
                await self._connection.send(frame, text=True)
                was_stalled = self.stalled
                self._unread -= len(frame)
                if was_stalled and not self.stalled:
                    on_recovery()
