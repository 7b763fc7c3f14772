"""Every message of the websocket, declared once. Each is one JSON text frame, tagged by `type`."""

from typing import Literal

from msgspec import Struct

from ghostlight.errors import GhostlightError
from ghostlight.readers.document import Document, Omission
from ghostlight.results import MethodRange, Options, PassageResult, Priority, Verdict, Wording

VERSION = 1

Action = Literal["pause", "resume", "reload", "quit"]
State = Literal["downloading", "loading", "ready", "busy", "paused", "failed"]
ErrorCode = Literal["bad_request", "protocol_version", "too_large", "queue_full", "paused", "engine", "cancelled"]


class Hello(Struct, tag="hello"):
    """Keeps this shape in every version of the protocol, so that a mismatch can be named."""

    protocol: int
    nonce: str
    client: str = ""
    version: str = ""


class Challenge(Struct, tag="challenge"):
    """`proof` is the hex HMAC-SHA256 of "daemon:PORT:CLIENT_NONCE:DAEMON_NONCE", keyed with the secret's UTF-8."""

    protocol: int
    nonce: str
    proof: str


class Proof(Struct, tag="proof"):
    """As the challenge's proof, with "client" in place of "daemon". The daemon answers with its status."""

    proof: str


class Check(Struct, tag="check"):
    id: str
    document: Document
    options: Options = Options()
    priority: Priority = "background"
    visible: list[str] = []
    """Blocks in view. They are read first, and a background request counts as visible until they are done."""


class CheckMail(Struct, tag="check_mail"):
    """A check of a raw message, read as `ghostlight check` reads an .eml file."""

    id: str
    source: bytes
    """Base64 in JSON."""
    options: Options = Options()
    priority: Priority = "background"


class Show(Struct, tag="show"):
    """Replaces `visible` of a running check."""

    id: str
    visible: list[str]


class Cancel(Struct, tag="cancel"):
    id: str


class OpenFilePage(Struct, tag="open_file_page"):
    """Starts the page on which the user checks files. With a `source`, the page opens with that file's report."""

    id: str
    name: str = ""
    source: bytes | None = None
    """Base64 in JSON."""


class FilePage(Struct, tag="file_page"):
    id: str
    url: str


class GetStatus(Struct, tag="get_status"):
    pass


class Control(Struct, tag="control"):
    action: Action
    """`reload` reads the settings again. While paused, only interactive checks run. Answered with a status."""


class SeenClient(Struct, frozen=True):
    version: str
    protocol: int


class Status(Struct, tag="status"):
    """Sent after the proof, on request, and when the state changes."""

    state: State
    detail: str | None
    version: str
    pid: int
    engine_pid: int | None
    port: int
    pack: str
    device: str | None
    methods: dict[str, MethodRange]
    notices: list[str] = []
    """Faults that the daemon works around, such as damaged settings or a GPU that it gave up."""
    clients: dict[str, SeenClient] = {}
    """The last hello under each client name since the daemon started."""
    queued: int = 0
    requested: bool = False
    """Whether this answers a `get_status` or a `control`."""


class Passages(Struct, tag="passages"):
    """Each result replaces an earlier one of the same index. Within one check, a mark is never withdrawn."""

    id: str
    passages: list[PassageResult]
    total: int


class Done(Struct, tag="done"):
    id: str
    verdict: Verdict
    share: float = 0
    left_out: dict[Omission, int] = {}
    fewest_words: int = 0
    wording: Wording | None = None


class Error(Struct, tag="error"):
    """Every check ends with one `done` or one `error`."""

    id: str | None
    code: ErrorCode
    message: str


class Refusal(GhostlightError):
    """Raised inside the daemon, and answered with an error message."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code

    def answer(self, check_id: str | None) -> Error:
        return Error(check_id, self.code, str(self))


ClientMessage = Hello | Proof | Check | CheckMail | Show | Cancel | OpenFilePage | GetStatus | Control
DaemonMessage = Challenge | Status | Passages | Done | FilePage | Error
