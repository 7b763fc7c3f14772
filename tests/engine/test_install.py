import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ghostlight.download import download
from ghostlight.engine.catalogue import Surrogate
from ghostlight.engine.install import install, is_installed, verify
from ghostlight.errors import GhostlightError

CONTENT = b"weights " * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/whole": CONTENT, "/cut": CONTENT[:100]}.get(self.path, CONTENT.upper()))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("path", "cause"), [("cut", "cannot download"), ("changed", "corrupt")])
def test_a_bad_download_leaves_nothing_and_the_next_one_works(server, tmp_path, path, cause):
    with pytest.raises(GhostlightError, match=cause):
        download(f"{server}/{path}", tmp_path / "file", SHA256)
    assert not list(tmp_path.iterdir())
    progress = []
    download(f"{server}/whole", tmp_path / "file", SHA256, lambda *step: progress.append(step))
    assert (tmp_path / "file").read_bytes() == CONTENT
    assert progress[-1] == (len(CONTENT), len(CONTENT))


def test_wrong_weights_are_never_installed(server, pack, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server)
    with pytest.raises(GhostlightError, match="corrupt"):
        install(pack.surrogate)
    assert not is_installed(pack.surrogate)


def test_an_installed_model_is_not_fetched_again(server, pack, home, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server)
    assert install(pack.surrogate)[0] == pack.surrogate.path


def test_a_damaged_model_is_refused_with_the_remedy(pack, home):
    pack.surrogate.path.unlink()
    pack.surrogate.path.write_bytes(b"cut short")
    with pytest.raises(GhostlightError, match="ghostlight setup"):
        verify(pack.surrogate, pack.surrogate.path)


def test_an_unknown_surrogate_is_refused_with_the_choices():
    with pytest.raises(GhostlightError, match="smollm2-360m-instruct"):
        install(Surrogate("other", "Q4_0"))
