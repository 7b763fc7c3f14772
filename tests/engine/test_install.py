import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ghostlight.engine.catalogue import Models, Surrogate
from ghostlight.engine.install import install_pack, is_installed, verify_pack
from ghostlight.errors import GhostlightError

CONTENT = b"weights " * 1000


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_wrong_weights_are_never_installed(server, pack, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server)
    with pytest.raises(GhostlightError, match="corrupt"):
        install_pack(pack)
    assert not is_installed(pack)


def test_an_installed_model_is_not_fetched_again(server, pack, home, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server)
    assert install_pack(pack)[0] == pack.surrogate.path


def test_a_damaged_model_is_refused_with_the_remedy(pack, home):
    pack.surrogate.path.unlink()
    pack.surrogate.path.write_bytes(b"cut short")
    with pytest.raises(GhostlightError, match="ghostlight setup"):
        verify_pack(pack)


def test_an_unknown_surrogate_is_refused_with_the_choices():
    with pytest.raises(GhostlightError, match="smollm2-360m-instruct"):
        install_pack(Models(Surrogate("other", "Q4_0")))
