"""The native-messaging host. Each message is JSON, after its length as four bytes in the machine's order."""

import struct
import sys
from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from ghostlight.desktop.launch import ensure_daemon
from ghostlight.errors import GhostlightError
from ghostlight.service import client, instance

LENGTH = struct.Struct("=I")
MAX_REQUEST_BYTES = 4096


class Request(Struct):
    type: Literal["pair"]
    start: bool = False
    """Start the daemon even though the user has quit it."""
    look: bool = False
    """Only find a running daemon: nothing is waiting for one."""


def answer(message: bytes) -> dict[str, object]:
    try:
        request = msgspec.json.decode(message, type=Request)
    except ValueError as error:
        return {"error": f"Ghostlight's native host cannot read the request: {error}"}
    was_quit = instance.QUIT.is_set()
    try:
        daemon = client.connect(client.CONTROL) if request.look or (was_quit and not request.start) else ensure_daemon()
    except GhostlightError as error:
        return {"error": str(error)}
    if daemon is None:
        why = "was quit, and stays off until you start it" if was_quit else "is not running"
        return {"error": f"Ghostlight {why}.", "stopped": True}
    with daemon:
        return {"port": daemon.pairing.port, "secret": daemon.pairing.secret}


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    def send(message: dict[str, object]) -> None:
        encoded = msgspec.json.encode(message)
        answers.write(LENGTH.pack(len(encoded)) + encoded)
        answers.flush()

    while len(header := requests.read(LENGTH.size)) == LENGTH.size:
        (length,) = LENGTH.unpack(header)
        if length > MAX_REQUEST_BYTES:
            send({"error": f"Ghostlight's native host takes requests of up to {MAX_REQUEST_BYTES} bytes."})
            return
        send(answer(requests.read(length)))


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
