"""From a client's frame to a message, at a rate that leaves room for other clients."""

from contextlib import suppress

import msgspec

from ghostlight import limits
from ghostlight.service.protocol import ClientMessage, Refusal

BURST_SECONDS = 1


class _Identified(msgspec.Struct):
    id: str | None = None


_decoder: msgspec.json.Decoder[ClientMessage] = msgspec.json.Decoder(ClientMessage)


def decode(frame: bytes) -> ClientMessage:
    """Raises Refusal."""
    try:
        return _decoder.decode(frame)
    except RecursionError:
        raise Refusal("too_large", "the message is nested too deeply") from None
    except UnicodeDecodeError:
        raise Refusal("bad_request", "the message is not UTF-8") from None
    except msgspec.DecodeError as error:
        raise Refusal("bad_request", f"malformed message: {error!s:.200}") from None


def check_id(frame: bytes) -> str | None:
    """The id in a refused frame, if it can be read, so that its sender is not left waiting."""
    # JavaScript writes half an emoji as an escaped surrogate, which the decoder refuses even to skip.
    for readable in (frame, frame.replace(rb"\ud", rb"\u0")):
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(readable, type=_Identified).id
    return None


class Pace:
    """A leaky bucket for one client's messages."""

    def __init__(self) -> None:
        self._paid_until = float("-inf")

    def delay(self, size: int, now: float) -> float:
        """Seconds to leave the client unread after a message of this size."""
        cost = 1 / limits.MAX_MESSAGES_PER_SECOND + size / limits.MAX_BYTES_PER_SECOND
        self._paid_until = max(self._paid_until, now - BURST_SECONDS) + cost
        return max(0.0, self._paid_until - now)
