import pytest

from ghostlight import limits
from ghostlight.service import intake
from ghostlight.service.protocol import Refusal


def refusal_of(frame):
    with pytest.raises(Refusal) as refused:
        intake.decode(frame)
    return refused.value


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (b'{"type": "check", "id": "a"}', "document"),
        (b'{"type": "dance", "id": "a"}', "dance"),
        (b'{"type": "check", "id": "a", "document": {"blocks": [{"id": "0", "text": 7}]}}', "blocks[0].text"),
        (b'{"type": "check", "id": "a", "document": {"blocks": [{"id": "0", "text": "\xff"}]}}', "UTF-8"),
        (rb'{"type": "check", "id": "a", "document": {"blocks": [{"id": "0", "text": "half \ud83d of it"}]}}', "pair"),
    ],
)
def test_a_malformed_check_is_refused_with_its_cause_and_its_id(frame, cause):
    assert cause in str(refusal_of(frame))
    assert intake.check_id(frame) == "a"


def test_deep_nesting_is_refused():
    frame = b'{"type": "get_status", "extra": ' + b"[" * 1_000_000 + b"]" * 1_000_000 + b"}"
    assert refusal_of(frame).code == "too_large"
    assert intake.check_id(frame) is None


def test_unknown_fields_are_ignored_so_that_a_newer_client_can_add_some():
    assert intake.decode(b'{"type": "cancel", "id": "a", "extra": [{"x": 1}]}').id == "a"


def test_a_burst_passes_at_once_and_a_flood_is_held_to_the_rate():
    pace, now = intake.Pace(), 0.0
    assert not any(pace.delay(100, now) for _ in range(limits.MAX_MESSAGES_PER_SECOND // 2))
    for _ in range(10 * limits.MAX_MESSAGES_PER_SECOND):
        now += pace.delay(0, now)
    assert now == pytest.approx(9.5, abs=0.1)


def test_large_messages_are_held_to_the_byte_rate_however_long_the_client_was_idle():
    pace = intake.Pace()
    pace.delay(1, now=0)
    assert pace.delay(3 * limits.MAX_BYTES_PER_SECOND, now=1000) == pytest.approx(2, abs=0.01)
