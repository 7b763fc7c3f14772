"""Clients that ask too much, read too little, or are too many."""

from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from ghostlight import limits
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options
from ghostlight.service.protocol import Check, GetStatus
from tests.harness import fresh_document, wait_until
from tests.service.wire import proved, unproved


def served(daemon):
    with daemon.connect() as client:
        [results] = client.check([fresh_document(1)], Options(), priority="background")
    return results.passages[0].score is not None


def test_a_flood_of_urgent_checks_is_cut_off_and_another_client_is_served_meanwhile(daemon):
    with proved(daemon) as flooder:
        for number in range(limits.MAX_QUEUED_CHECKS + 50):
            flooder.send(Check(str(number), fresh_document(4), priority="interactive"))
        assert flooder.until("error")["code"] == "queue_full"
        assert served(daemon)
        assert daemon.status().queued > limits.MAX_QUEUED_CHECKS // 2


def test_a_client_that_stops_reading_loses_its_turns_but_none_of_its_answers(daemon):
    # An answer repeats its check's id, so long ids fill the system's buffers quickly.
    ids = [str(number).ljust(limits.MEGABYTE) for number in range(20)]
    with proved(daemon, max_queue=1) as sleeper:
        sleeper.send(*(Check(check_id, Document([Block("a", "Short.")])) for check_id in ids))
        sleeper.send(Check("last", fresh_document(1)))
        assert served(daemon)
        assert wait_until(lambda: daemon.status().queued)
        assert sleeper.ending("last")["type"] == "done"
        assert [message["id"] for message in sleeper.received if message["type"] == "done"] == [*ids, "last"]


def test_a_client_that_never_reads_is_dropped_in_the_end(daemon):
    refused = {"type": "check", "id": "x" * limits.MEGABYTE}
    with proved(daemon, max_queue=1) as sleeper, pytest.raises(ConnectionClosed):
        for _ in range(3 * limits.MAX_UNREAD_BYTES // limits.MEGABYTE):
            sleeper.send(refused)
    assert served(daemon)


def test_an_oversized_message_closes_only_its_own_connection(daemon):
    with proved(daemon) as bystander, proved(daemon) as wire:
        with pytest.raises(ConnectionClosed):
            wire.send(b" " * (limits.MAX_MESSAGE_BYTES + 1))
            wire.until("error")
        bystander.send(GetStatus())
        assert bystander.until("status", requested=True)


def test_one_client_too_many_is_told_so_and_unproved_ones_take_no_place(private_daemon):
    daemon = private_daemon.start()
    with ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(unproved(daemon))
        admitted = [stack.enter_context(proved(daemon)) for _ in range(limits.MAX_CLIENTS)]
        with unproved(daemon) as wire:
            assert f"{limits.MAX_CLIENTS} clients" in wire.prove(daemon.pairing)["message"]
        admitted[0].socket.close()
        assert served(daemon)
