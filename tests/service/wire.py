"""A client that sends whatever a test says."""

import json
from contextlib import contextmanager
from socket import create_connection

import msgspec
from websockets.sync.client import connect

from ghostlight.service import protocol
from tests.harness import PATIENCE


class Wire:
    """Received messages are plain dictionaries, as another program would see them."""

    def __init__(self, socket):
        self.socket = socket
        self.received = []

    def send(self, *messages):
        for message in messages:
            self.socket.send(message if isinstance(message, str | bytes) else msgspec.json.encode(message).decode())

    def receive(self):
        self.received.append(json.loads(self.socket.recv(PATIENCE)))
        return self.received[-1]

    def until(self, *types, **fields):
        while True:
            message = self.receive()
            if message["type"] in types and fields.items() <= message.items():
                return message

    def ending(self, check_id):
        return self.until("done", "error", id=check_id)

    def passages(self, check_id):
        """In the order of arrival."""
        batches = (m["passages"] for m in self.received if m["type"] == "passages" and m["id"] == check_id)
        return [passage for batch in batches for passage in batch]

    def prove(self, pairing, client="test", version="1"):
        self.send(protocol.Hello(protocol.VERSION, "nonce", client, version))
        self.send(protocol.Proof(pairing.proof("client", "nonce", self.receive()["nonce"])))
        return self.receive()


@contextmanager
def unproved(daemon, host="127.0.0.1", **options):
    """`host` goes in the header only."""
    port = daemon.pairing.port
    options = {"max_size": None, "max_queue": None, "ping_interval": None, "close_timeout": 1} | options
    with (
        create_connection(("127.0.0.1", port)) as tcp,
        connect(f"ws://{host}:{port}/", sock=tcp, open_timeout=PATIENCE, **options) as socket,
    ):
        yield Wire(socket)


@contextmanager
def proved(daemon, **options):
    with unproved(daemon, **options) as wire:
        assert wire.prove(daemon.pairing)["type"] == "status"
        yield wire
