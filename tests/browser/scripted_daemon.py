"""A daemon that gives chosen answers, for results and orders of messages that the real model cannot be made to give."""

import re
import threading
from contextlib import contextmanager, suppress
from itertools import cycle

import msgspec
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from ghostlight.results import PassageResult, Scores, Sentence, Wording
from ghostlight.service import intake, protocol
from tests.harness import wait_until

EVIDENCE = (7.5, -1, 4, 1.5, 6)
WORDING = Wording("A chosen title", "A chosen explanation.")
SCORES = Scores(spot=0.002, repreguard=5.2, ied=0.9, iegd=0.9)


def with_sentences(check):
    """One message, in which each selected range is suspect and its sentences weigh as in EVIDENCE."""
    texts = {block.id: block.text for block in check.document.blocks}

    def result(index, part):
        found = re.compile(r"\S[^.]*\.").finditer(texts[part.block], part.start, part.end)
        sentences = [Sentence(part.block, *one.span(), weight) for one, weight in zip(found, cycle(EVIDENCE))]
        return PassageResult(index, [part], "likely_ai", True, scores=SCORES, sentences=sentences, wording=WORDING)

    yield [result(index, part) for index, part in enumerate(check.options.selection or [])]


@contextmanager
def scripted_daemon(session, answer):
    """Pairs the extension with it. `answer` takes a check, and yields the passages of each message."""
    status, greeted = session.daemon.status(), threading.Event()

    def handle(connection):
        def send(message):
            connection.send(msgspec.json.encode(message).decode())

        with suppress(ConnectionClosed):
            for frame in connection:
                message = intake.decode(frame.encode())
                if isinstance(message, protocol.Hello):
                    send(protocol.Challenge(protocol.VERSION, "0", pairing.proof("daemon", message.nonce, "0")))
                elif isinstance(message, protocol.Check):
                    for passages in answer(message):
                        send(protocol.Passages(message.id, passages, len(passages)))
                    send(protocol.Done(message.id, "likely_ai"))
                else:
                    send(replace(status, state="ready"))
                    greeted.set()

    with serve(handle, "127.0.0.1", 0, max_size=None) as server:
        pairing = replace(session.daemon.pairing, port=server.socket.getsockname()[1])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        session.browser.pair(pairing.code)
        wait_until(greeted.is_set, "the extension to connect")
        try:
            yield
        finally:
            session.browser.pair("")
