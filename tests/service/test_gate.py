import json
import threading
from contextlib import contextmanager

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.server import serve

from ghostlight.errors import GhostlightError
from ghostlight.service import protocol
from ghostlight.service.client import connect_with
from ghostlight.service.pairing import Pairing, new_token
from tests.harness import fresh_document
from tests.service.wire import proved, unproved


def messages_until_closed(wire):
    with pytest.raises(ConnectionClosed):
        wire.until("no such type")
    return [message["type"] for message in wire.received]


@pytest.mark.parametrize(
    "origin",
    [
        "https://example.test",
        "http://127.0.0.1:8000",
        "null",
        "file://",
        "https://example.test/chrome-extension://abc",
        "chrome-extension://abc.example.test",
    ],
)
def test_a_web_origin_is_refused_at_the_upgrade(daemon, origin):
    with pytest.raises(InvalidStatus, match="403"), unproved(daemon, origin=origin):
        pass


@pytest.mark.parametrize("host", ["example.test", "127.0.0.1.example.test", "localhost.example.test"])
def test_a_foreign_host_header_is_refused_at_the_upgrade(daemon, host):
    with pytest.raises(InvalidStatus, match="403"), unproved(daemon, host=host):
        pass


@pytest.mark.parametrize("origin", [None, "chrome-extension://" + "a" * 32, "moz-extension://0a1b2c3d-0a1b-4c2d-8e3f"])
def test_programs_and_extensions_get_a_score_only_with_the_secret(daemon, origin):
    check = protocol.Check("a", fresh_document(1))
    with unproved(daemon, origin=origin) as wire:
        wire.send(check)
        assert messages_until_closed(wire) == ["error"]
    with proved(daemon, origin=origin) as wire:
        wire.send(check)
        assert wire.ending("a")["type"] == "done"


def test_another_users_secret_is_refused(daemon):
    with unproved(daemon) as wire:
        assert "wrong secret" in wire.prove(Pairing(daemon.pairing.port, new_token()))["message"]
        assert messages_until_closed(wire) == ["challenge", "error"]


def test_the_daemons_own_proof_does_not_pass_as_a_clients(daemon):
    with unproved(daemon) as wire:
        wire.send(protocol.Hello(protocol.VERSION, "nonce"))
        wire.send(protocol.Proof(wire.receive()["proof"]))
        assert messages_until_closed(wire) == ["challenge", "error"]


def test_a_proof_works_only_once(daemon):
    hello = protocol.Hello(protocol.VERSION, "nonce")
    with unproved(daemon) as first, unproved(daemon) as second:
        first.send(hello)
        proof = protocol.Proof(daemon.pairing.proof("client", "nonce", first.receive()["nonce"]))
        first.send(proof)
        second.send(hello, proof)
        assert first.receive()["type"] == "status"
        assert messages_until_closed(second) == ["challenge", "error"]


def test_a_silent_client_is_closed(daemon):
    with unproved(daemon) as wire:
        assert "no proof" in wire.receive()["message"]
        assert messages_until_closed(wire) == ["error"]


def test_a_large_message_before_the_proof_is_not_read(daemon):
    with unproved(daemon) as wire:
        wire.send(protocol.Hello(protocol.VERSION, "n" * 10_000))
        assert messages_until_closed(wire) == []
        assert wire.socket.close_code == 1009


@pytest.mark.parametrize(("version", "remedy"), [(0, "update the extension"), (99, "update Ghostlight")])
def test_another_protocol_version_is_named_and_remembered(daemon, version, remedy):
    with unproved(daemon) as wire:
        wire.send(protocol.Hello(version, "nonce", "other-browser", "7.0"))
        error = wire.receive()
    assert error["code"] == "protocol_version"
    assert remedy in error["message"]
    assert daemon.status().clients["other-browser"] == protocol.SeenClient("7.0", version)


def test_a_client_name_with_terminal_codes_is_not_remembered(daemon):
    with unproved(daemon) as wire:
        assert "\x1b[2J" not in wire.prove(daemon.pairing, client="\x1b[2J")["clients"]


def test_only_loopback_is_bound(daemon):
    assert {link.laddr.ip for link in psutil.Process(daemon.process.pid).net_connections()} == {"127.0.0.1"}


@contextmanager
def squatter(answer):
    """Yields its port and all that it hears. It answers the hello with `answer(hello)`."""
    heard = []

    def handle(connection):
        heard.append(connection.recv())
        connection.send(answer(heard[0]))
        heard.extend(connection)

    with serve(handle, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.socket.getsockname()[1], heard


def test_a_squatter_that_passes_on_the_real_daemons_proof_hears_only_the_hello(daemon):
    def relay(hello):
        with unproved(daemon) as wire:
            wire.send(hello)
            return json.dumps(wire.receive())

    with squatter(relay) as (port, heard):
        assert connect_with(Pairing(port, daemon.pairing.secret), "test") is None
    assert [json.loads(message)["type"] for message in heard] == ["hello"]


@pytest.mark.parametrize("answer", ["", "[1]", b'{"type": "done", "id": "\xff"}', '{"a":' * 100_000], ids=len)
def test_another_program_on_the_port_counts_as_no_daemon(answer):
    with squatter(lambda _: answer) as (port, _):
        assert connect_with(Pairing(port, new_token()), "test") is None


def test_a_daemon_of_another_protocol_is_named():
    answer = json.dumps({"type": "error", "id": None, "code": "protocol_version", "message": ""})
    with squatter(lambda _: answer) as (port, _), pytest.raises(GhostlightError, match="another version"):
        connect_with(Pairing(port, new_token()), "test")
