from dataclasses import dataclass
from types import SimpleNamespace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.readers.document import Document
from ghostlight.results import Priority
from ghostlight.service.protocol import Check, Refusal
from ghostlight.service.scheduler import MAX_STREAK, Job, Scheduler


@dataclass(eq=False)
class Peer:
    stalled: bool = False


def add(scheduler, peer, name, priority="background", *, in_view=False, begun=True, size=1):
    job = Job(peer, Check(name, Document([]), priority=priority), size)
    job.check = SimpleNamespace(visible_pending=in_view) if begun else None
    scheduler.add(job)
    return job


def turn(scheduler):
    return [job.request.id for job in scheduler.next_batch()]


def test_a_right_click_goes_before_visible_text_and_visible_text_before_the_rest():
    scheduler, peer = Scheduler(), Peer()
    add(scheduler, peer, "rest")
    in_view = add(scheduler, peer, "in view", in_view=True)
    click = add(scheduler, peer, "click", "interactive")
    assert turn(scheduler) == ["click"]
    scheduler.remove(click)
    assert turn(scheduler) == ["in view"]
    in_view.check.visible_pending = False
    assert turn(scheduler) == ["rest", "in view"]


def test_a_long_queue_earns_no_more_turns_than_a_short_one():
    scheduler, greedy, modest = Scheduler(), Peer(), Peer()
    for number in range(100):
        add(scheduler, greedy, str(number))
    add(scheduler, modest, "one")
    assert [scheduler.next_batch()[0].peer for _ in range(6)] == [greedy, modest] * 3


@pytest.mark.parametrize("turns_before", range(2 * MAX_STREAK + 2))
def test_a_right_click_gets_the_very_next_turns(turns_before):
    scheduler = Scheduler()
    add(scheduler, Peer(), "book", "visible")
    add(scheduler, Peer(), "folder")
    for _ in range(turns_before):
        turn(scheduler)
    add(scheduler, Peer(), "click", "interactive")
    assert [turn(scheduler) for _ in range(MAX_STREAK)] == [["click"]] * MAX_STREAK


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(get_args(Priority)), min_size=1, max_size=8))
def test_no_client_starves_whatever_priorities_the_others_claim(priorities):
    scheduler = Scheduler()
    peers = {add(scheduler, Peer(), "job", priority).peer for priority in priorities}
    for _ in range(3):
        assert {scheduler.next_batch()[0].peer for _ in range((MAX_STREAK + 1) * len(peers))} == peers


def test_a_stalled_client_gets_no_turn_until_it_reads():
    scheduler, peer = Scheduler(), Peer(stalled=True)
    add(scheduler, peer, "click", "interactive")
    add(scheduler, peer, "new", begun=False)
    assert (turn(scheduler), scheduler.to_begin(set())) == ([], [])
    peer.stalled = False
    assert turn(scheduler) == ["click"]


def test_each_free_lane_begins_one_job_and_prefers_text_in_view():
    scheduler, peer = Scheduler(), Peer()
    add(scheduler, peer, "hidden", begun=False)
    shown = add(scheduler, peer, "shown", begun=False)
    shown.newly_visible = ["0"]
    click = add(scheduler, peer, "click", "interactive", begun=False)
    assert scheduler.to_begin(set()) == [shown, click]
    assert scheduler.to_begin({shown.lane}) == [click]


@pytest.mark.parametrize(("count", "size"), [(limits.MAX_QUEUED_CHECKS, 1), (2, limits.MAX_QUEUED_BYTES // 2)])
def test_a_full_queue_refuses_scans_but_not_a_right_click_or_another_client(count, size):
    scheduler, peer = Scheduler(), Peer()
    for number in range(count):
        add(scheduler, peer, str(number), size=size)
    with pytest.raises(Refusal) as refused:
        add(scheduler, peer, "one more")
    assert refused.value.code == "queue_full"
    add(scheduler, peer, "click", "interactive")
    add(scheduler, Peer(), "theirs")
    assert len(scheduler) == count + 2


def test_an_id_is_free_again_once_its_job_has_ended():
    scheduler, peer = Scheduler(), Peer()
    first = add(scheduler, peer, "same")
    with pytest.raises(Refusal, match="still open"):
        add(scheduler, peer, "same")
    scheduler.remove(first)
    assert add(scheduler, peer, "same") in scheduler
    assert first not in scheduler
