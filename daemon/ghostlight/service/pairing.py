"""The per-user secret and the daemon's port, in a file that only its owner can read."""

import hmac
import os
import secrets
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ghostlight import paths
from ghostlight.storage import write_atomically

HOST = "127.0.0.1"

Role = Literal["daemon", "client"]


class Pairing(Struct, frozen=True, tag_field="format", tag=1):
    port: Annotated[int, Meta(ge=1, le=65535)]
    secret: Annotated[str, Meta(pattern="^[0-9a-f]{32,}$")]

    @property
    def code(self) -> str:
        """What the user pastes into an extension that cannot reach the native host."""
        return f"{self.port}-{self.secret}"

    def proof(self, role: Role, client_nonce: str, daemon_nonce: str) -> str:
        # With the port in it, a program on another port cannot pass off the real daemon's proof as its own.
        message = f"{role}:{self.port}:{client_nonce}:{daemon_nonce}"
        return hmac.new(self.secret.encode(), message.encode(), "sha256").hexdigest()

    def accepts(self, proof: str, role: Role, client_nonce: str, daemon_nonce: str) -> bool:
        return hmac.compare_digest(proof.encode(), self.proof(role, client_nonce, daemon_nonce).encode())


def new_token() -> str:
    """A secret or a nonce."""
    return secrets.token_hex(16)


def file() -> Path:
    return paths.home() / "pairing.json"


def read() -> Pairing | None:
    """The running daemon's pairing, or the last one's. None before the first start, or if the file is damaged."""
    try:
        return msgspec.json.decode(file().read_bytes(), type=Pairing)
    except (OSError, ValueError):
        return None


def publish(port: int) -> Pairing:
    """Record the port and keep the secret. Only the daemon that holds the single-instance lock calls this."""
    known = read()
    pairing = Pairing(port, known.secret if known else new_token())
    restore(pairing)
    return pairing


def restore(pairing: Pairing) -> None:
    """Write the file if it is lost, damaged or, like a copy from a backup, readable by others."""
    # Windows has no such bits.
    if pairing != read() or (os.name == "posix" and file().stat().st_mode & 0o077):
        write_atomically(file(), msgspec.json.encode(pairing))
