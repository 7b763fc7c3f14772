"""Who may talk to the daemon: the checks at the websocket upgrade, then the proofs of the secret."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from socket import socket
from typing import TypeVar

import msgspec
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from ghostlight import limits
from ghostlight.service import intake, protocol
from ghostlight.service.pairing import HOST, Pairing, new_token
from ghostlight.service.protocol import Refusal

# Programs send no origin. Firefox gives each installed extension a random one, so only the proof tells ours apart.
ORIGINS = [None, re.compile(r"(chrome|moz)-extension://[0-9a-zA-Z-]+")]

T = TypeVar("T")


async def open_server(listener: socket, handler: Callable[[ServerConnection], Awaitable[None]]) -> Server:
    port = listener.getsockname()[1]

    def refuse_foreign_host(connection: ServerConnection, request: Request) -> Response | None:
        # A site that points its own name at this computer still sends that name.
        if request.headers.get_all("Host") in ([f"{HOST}:{port}"], [f"localhost:{port}"]):
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, "Forbidden host.\n")

    return await serve(
        handler,
        sock=listener,
        origins=ORIGINS,
        process_request=refuse_foreign_host,
        server_header=None,
        compression=None,
        open_timeout=limits.PROOF_SECONDS,
        close_timeout=1,
        # On loopback a dead client's socket closes by itself, and pings would wake an idle computer.
        ping_interval=None,
        max_size=limits.MAX_GREETING_BYTES,
        max_queue=2,
    )


async def admit(connection: ServerConnection, pairing: Pairing, on_hello: Callable[[protocol.Hello], None]) -> str:
    """Returns the client's name, once each side has proved the secret to the other. Raises Refusal."""
    try:
        async with asyncio.timeout(limits.PROOF_SECONDS):
            hello = await _expect(connection, protocol.Hello)
            if hello.protocol != protocol.VERSION:
                on_hello(hello)
                older = "the extension" if hello.protocol < protocol.VERSION else "Ghostlight"
                raise Refusal(
                    "protocol_version",
                    f"Ghostlight speaks protocol {protocol.VERSION}, not {hello.protocol}: update {older}",
                )
            nonce = new_token()
            await send(
                connection, protocol.Challenge(protocol.VERSION, nonce, pairing.proof("daemon", hello.nonce, nonce))
            )
            answer = await _expect(connection, protocol.Proof)
    except TimeoutError:
        raise Refusal("bad_request", f"no proof of the secret within {limits.PROOF_SECONDS} seconds") from None
    if not pairing.accepts(answer.proof, "client", hello.nonce, nonce):
        raise Refusal("bad_request", "wrong secret: `ghostlight pairing-code` prints this user's")
    on_hello(hello)
    connection.protocol.max_message_size = limits.MAX_MESSAGE_BYTES
    return hello.client


async def send(connection: ServerConnection, message: protocol.DaemonMessage) -> None:
    await connection.send(msgspec.json.encode(message), text=True)


async def _expect(connection: ServerConnection, kind: type[T]) -> T:
    message = intake.decode(await connection.recv(decode=False))
    if not isinstance(message, kind):
        raise Refusal("bad_request", f"expected a {kind.__name__.lower()} message")
    return message
