"""Downloads from a server, and through a proxy, on this computer."""

import hashlib
import os
import random
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ghostlight import download as downloading
from ghostlight.download import download
from ghostlight.errors import GhostlightError

CONTENT = random.Random(0).randbytes(10_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Files(BaseHTTPRequestHandler):
    """Each request takes the next of the server's `faults`: a status, or the number of bytes to break off after."""

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.resumes else 0
        self.server.starts.append(start)
        fault = self.server.faults.pop(0) if self.server.faults else {}
        if "status" in fault or start >= len(CONTENT):
            self.send_error(fault.get("status", 416))
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.end_headers()
        self.wfile.write(CONTENT[start:][: fault.get("bytes")])

    def log_message(self, *_):
        pass


class FilesBehindSocks(Files):
    """Answers as a SOCKS5 proxy, and then as the server that it was asked for."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(b"\5\0")
        self.rfile.read(10)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


@contextmanager
def serving(handler=Files, tls=None):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.faults, server.starts, server.resumes = [], [], True
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def _plain_network(monkeypatch):
    monkeypatch.setattr(downloading, "RETRY_SECONDS", (0, 0))
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def fetch(tmp_path):
    def fetch(server, scheme="http", sha256=SHA256, on_progress=None):
        download(f"{scheme}://{server.address}/file", tmp_path / "into" / "file", sha256, on_progress)
        assert [file.read_bytes() for file in (tmp_path / "into").iterdir()] == [CONTENT]

    return fetch


def test_a_download_that_keeps_breaking_goes_on_from_where_it_was(server, fetch):
    server.faults = [{"bytes": 3000}, {"status": 503}, {"bytes": 3000}, {"status": 429}, {"bytes": 3700}]
    progress = []
    fetch(server, on_progress=lambda *step: progress.append(step))
    assert server.starts == [0, 3000, 3000, 6000, 6000, 9700]
    assert progress == sorted(progress)
    assert progress[-1] == (len(CONTENT), len(CONTENT))


def test_after_giving_up_the_next_run_resumes(server, fetch, tmp_path):
    server.faults = [{"bytes": 9700}, {"bytes": 0}, {"bytes": 0}]
    with pytest.raises(GhostlightError, match="Check the connection"):
        fetch(server)
    assert not (tmp_path / "into" / "file").exists()
    fetch(server)
    assert server.starts[-1] == 9700


def test_a_download_that_was_stopped_at_its_last_byte_is_finished(server, fetch):
    def stop(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch(server, on_progress=stop)
    fetch(server)


def test_a_server_that_cannot_resume_sends_it_all_again(server, fetch):
    server.resumes, server.faults = False, [{"bytes": 3000}]
    fetch(server)


def test_a_missing_file_is_asked_for_once(server, fetch):
    server.faults = [{"status": 404}]
    with pytest.raises(GhostlightError, match="answered 404"):
        fetch(server)
    assert server.starts == [0]


def test_a_corrupt_download_leaves_nothing(server, fetch, tmp_path):
    with pytest.raises(GhostlightError, match="corrupt"):
        fetch(server, sha256="0" * 64)
    assert not list((tmp_path / "into").iterdir())


def test_a_socks_proxy_is_used(server, fetch, monkeypatch):
    with serving(FilesBehindSocks) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
        fetch(server)
    assert (proxy.starts, server.starts) == ([0], [])


@pytest.mark.parametrize(("scheme", "remedy"), [("socks4", "proxy and certificate"), ("socks5", "connection")])
def test_a_proxy_that_cannot_be_used_gets_one_line(scheme, remedy, server, fetch, monkeypatch):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{never_listening.getsockname()[1]}")
        with pytest.raises(GhostlightError, match=remedy):
            fetch(server)


def test_a_certificate_is_trusted_once_the_system_trusts_it(fetch, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls=tls) as server:
        with pytest.raises(GhostlightError, match="certificate"):
            fetch(server, "https")
        # This call is how the system's certificates are loaded on Linux.
        monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda c: c.load_verify_locations(certificate))
        fetch(server, "https")
