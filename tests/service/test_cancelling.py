import asyncio
import threading

from ghostlight.pipeline import Checker
from ghostlight.readers.document import Block, Document
from ghostlight.service import protocol
from ghostlight.service.dispatcher import Dispatcher
from ghostlight.settings import Settings
from tests.fake_engine import ChosenScorer, FakeEngine, paragraph
from tests.harness import PATIENCE


class Peer:
    stalled = False

    def __init__(self):
        self.endings = asyncio.Queue()

    def send(self, message):
        if not isinstance(message, protocol.Passages):
            self.endings.put_nowait(message)


def test_a_cancelled_check_that_is_still_being_cut_does_not_hold_up_the_next():
    released = threading.Event()

    class SlowOnEmptyDocuments(Checker):
        def begin(self, document, options):
            if not document.blocks:
                released.wait()
            return super().begin(document, options)

    async def endings(checker):
        dispatcher, peer = Dispatcher(Settings(), on_change=lambda: None), Peer()
        dispatcher.pack.checker, dispatcher.pack.state = checker, "ready"
        running = asyncio.create_task(dispatcher.run())
        dispatcher.submit(peer, protocol.Check("slow", Document([])), 1)
        dispatcher.submit(peer, protocol.Check("next", Document([Block("0", paragraph(9))])), 1)
        dispatcher.cancel(peer, "slow")
        try:
            return [await asyncio.wait_for(peer.endings.get(), PATIENCE) for _ in range(2)]
        finally:
            released.set()
            running.cancel()

    with SlowOnEmptyDocuments(None, FakeEngine(), ChosenScorer.load()) as checker:
        cancelled, done = asyncio.run(endings(checker))
    assert (cancelled.code, done.id, done.verdict) == ("cancelled", "next", "likely_ai")
