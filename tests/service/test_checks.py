"""What a proved client can ask, against the real model."""

import re
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Range
from ghostlight.results import Options
from ghostlight.service import client, protocol
from ghostlight.service.protocol import Cancel, Check, CheckMail, GetStatus, Show
from tests.harness import PATIENCE, environment, fresh_document, wait_until
from tests.samples import GENERATED, GENERATED_MAILS, HUMAN
from tests.service.wire import proved

LONG = 600


@pytest.fixture
def wire(daemon):
    with proved(daemon) as wire:
        yield wire


@pytest.mark.parametrize("options", [Options(), Options(scan=True), Options(selection=[Range("0", 0, len(HUMAN[0]))])])
def test_the_socket_answers_as_the_pipeline_does(daemon, checker, options):
    document = Document([Block(str(number), text) for number, text in enumerate([HUMAN[0], *GENERATED[:2]])])
    with daemon.connect() as connection:
        [served] = connection.check([document], options)
    [direct] = checker.run([document], options)
    assert (served.left_out, served.share) == (direct.left_out, direct.share)
    served, direct = served.passages, direct.passages
    assert [(p.ranges, p.verdict, p.marked) for p in served] == [(p.ranges, p.verdict, p.marked) for p in direct]
    assert [p.score for p in served] == pytest.approx([p.score for p in direct], abs=0.05)


def test_results_stream_and_a_cancelled_check_says_no_more(wire):
    wire.send(Check("long", fresh_document(LONG)))
    first = wire.until("passages", id="long")
    assert len(first["passages"]) < first["total"]
    wire.send(Cancel("long"))
    assert wire.ending("long")["code"] == "cancelled"
    wire.received.clear()
    wire.send(Cancel("long"), Check("next", fresh_document(1)))
    assert wire.ending("next")["type"] == "done"
    assert "long" not in {message.get("id") for message in wire.received}


def test_a_right_click_overtakes_a_long_scan(daemon, wire):
    wire.send(Check("scan", fresh_document(LONG), Options(scan=True), "visible"))
    wire.until("passages", id="scan")
    wire.send(Check("click", fresh_document(1), priority="interactive"))
    assert wire.until("done", "error")["id"] == "click"


def test_text_in_view_is_read_first_and_follows_the_scrolling(wire):
    def blocks_answered():
        return {int(passage["ranges"][0]["block"]) for passage in wire.passages("page") if passage["score"] is not None}

    wire.send(Check("page", fresh_document(LONG), visible=["500"]))
    while 500 not in blocks_answered():
        wire.receive()
    wire.send(Show("page", ["400"]))
    while 400 not in blocks_answered():
        wire.receive()
    assert 200 not in blocks_answered()


def test_a_client_that_leaves_takes_its_work_with_it(daemon):
    with proved(daemon) as wire:
        wire.send(Check("long", fresh_document(3 * LONG)))
        wire.until("passages")
        assert daemon.status().state == "busy"
    assert wait_until(lambda: daemon.status().queued == 0 and daemon.status()).state == "ready"


def test_a_raw_mail_is_judged_on_its_senders_words(wire):
    quote = "\n".join(f"> {line}" for line in GENERATED_MAILS[0].splitlines())
    source = f"Subject: Re: plans\nContent-Type: text/plain; charset=utf-8\n\n{HUMAN[0]}\n\n{quote}\n"
    wire.send(CheckMail("mail", source.encode()))
    assert wire.ending("mail")["verdict"] == "no_sign"
    assert {passage["index"] for passage in wire.passages("mail")} == {0}


def test_an_encrypted_mail_is_refused_with_its_cause(wire):
    wire.send(CheckMail("mail", b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA\n"))
    assert "encrypted" in wire.ending("mail")["message"]


@pytest.mark.parametrize(
    ("document", "options", "code"),
    [
        (Document([Block("a", "one"), Block("a", "two")]), Options(), "bad_request"),
        (Document([Block("a", "one")]), Options(selection=[Range("b", 0, 1)]), "bad_request"),
        (Document([Block("a", "x" * (limits.MAX_DOCUMENT_CHARACTERS + 1))]), Options(), "too_large"),
        (Document([Block(str(n), "") for n in range(limits.MAX_DOCUMENT_BLOCKS + 1)]), Options(), "too_large"),
    ],
)
def test_a_bad_check_is_refused_and_the_connection_lives(wire, document, options, code):
    wire.send(Check("bad", document, options), Check("empty", Document([])))
    assert wire.ending("bad")["code"] == code
    assert wire.ending("empty")["verdict"] == "not_checked"


def test_the_client_keeps_the_order_and_goes_on_after_a_refused_document(daemon):
    twice = Document([Block("a", "one"), Block("a", "two")])
    half_an_emoji = Document([Block("a", "\ud83d")])
    progress = []
    with daemon.connect() as connection:
        documents = [fresh_document(3), twice, Document([]), half_an_emoji, fresh_document(1)]
        outcomes = list(connection.check(documents, Options(scan=True), lambda *step: progress.append(step)))
    assert [None if isinstance(outcome, InputError) else len(outcome.passages) for outcome in outcomes] == [
        3,
        None,
        0,
        None,
        1,
    ]
    assert (3, 3) in progress


def test_the_client_reads_only_a_window_ahead_of_an_endless_input(daemon):
    taken = count()
    endless = (Document([Block("a", f"Number {number}.")]) for number in taken)
    with daemon.connect() as connection:
        assert len(list(islice(connection.check(endless, Options()), 100))) == 100
        assert next(taken) <= 100 + client.WINDOW_DOCUMENTS
        assert len(list(connection.check([Document([])], Options()))) == 1


def test_the_client_in_the_manual_runs(daemon):
    manual = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
    [program] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    output = subprocess.check_output(
        [sys.executable, "-c", program, daemon.pairing.code],
        input=HUMAN[0].encode(),
        env=environment(daemon.home),
        timeout=PATIENCE,
    )
    assert output.decode().splitlines()[-1] == "document: no_sign"


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
junk = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner))
names = st.sampled_from(["a", "b", ""])
blocks = st.builds(Block, names, st.text(), st.sampled_from([None, "quote", "signature", "code", "heading"]))
ranges = st.builds(Range, names, st.integers(-2, 9), st.integers(-2, 9) | st.integers(max_value=2**63 - 1, min_value=0))
options = st.builds(Options, st.booleans(), selection=st.none() | st.lists(ranges, max_size=3))
documents = st.builds(Document, st.lists(blocks, max_size=3), st.sampled_from(["page", "mail"]))
priorities = st.sampled_from(["interactive", "visible", "background"])
checks = st.builds(Check, names, documents, options, priorities, st.lists(names)) | st.builds(
    CheckMail, names, st.binary(), options, priorities
)
noise = st.one_of(
    st.builds(Cancel, names),
    st.builds(Show, names, st.lists(names)),
    st.builds(protocol.Hello, st.just(1), names),
    st.text(),
    st.binary(),
    st.fixed_dictionaries(
        {"type": st.sampled_from(["check", "check_mail", "show", "cancel", "proof", "control"]), "id": st.just("junk")},
        optional=dict.fromkeys(["document", "options", "source", "visible", "priority"], junk),
    ),
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(messages=st.lists(checks | noise, max_size=8))
def test_in_any_stream_of_messages_each_check_ends_exactly_once(daemon, messages):
    def endings():
        return [m for m in wire.received if m["type"] in ("done", "error") and m["id"] not in (None, "junk")]

    expected = sorted(message.id for message in messages if isinstance(message, Check | CheckMail))
    with proved(daemon) as wire:
        wire.send(*messages)
        while len(endings()) < len(expected):
            wire.receive()
        wire.send(GetStatus())
        wire.until("status", requested=True)
    assert sorted(ending["id"] for ending in endings()) == expected
    assert "engine" not in {ending.get("code") for ending in endings()}
