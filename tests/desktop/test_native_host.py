"""The host, run as a browser runs it: through its script, with framed messages on its pipes."""

import io
import json
import os
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import paths
from ghostlight import settings as user_settings
from ghostlight.desktop import native_host
from ghostlight.desktop.scripts import host_script
from ghostlight.service import client, instance, pairing
from tests.harness import PATIENCE, wait_until


def framed(body):
    return struct.pack("=I", len(body)) + body


def unframed(stream):
    messages = []
    while stream:
        end = 4 + struct.unpack("=I", stream[:4])[0]
        messages.append(json.loads(stream[4:end]))
        stream = stream[end:]
    return messages


@pytest.fixture
def ask(awkward_home, tmp_path):
    script = host_script(sys.platform)
    script.place()
    (tmp_path / "json.py").write_text("raise SystemExit('imported from the working folder')")

    def send(**fields):
        host = subprocess.run(
            [script.path, "chrome-extension://id/"],
            input=framed(json.dumps({"type": "pair", **fields}).encode()),
            env=os.environ | {paths.HOME_VARIABLE: str(tmp_path / "another home")},
            cwd=tmp_path,
            capture_output=True,
            check=True,
            timeout=PATIENCE,
        )
        (answer,) = unframed(host.stdout)
        return answer

    return send


def test_browsers_that_ask_at_once_share_one_daemon_in_the_registered_home(ask, tmp_path):
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: ask(), range(3)))
    known = pairing.read()
    assert answers == [{"port": known.port, "secret": known.secret}] * 3
    assert os.getsid(client.current_status().pid) != os.getsid(0), "it must outlive the browser"
    assert not (tmp_path / "another home").exists()


def test_a_killed_daemon_is_started_again_but_one_that_was_quit_only_on_request(ask):
    paired = ask()
    psutil.Process(client.current_status().pid).kill()
    wait_until(lambda: client.current_status() is None)
    assert ask(look=True) == {"error": "Ghostlight is not running.", "stopped": True}
    assert ask() == ask(look=True) == paired

    instance.stop_daemon()
    assert ask() == {"error": "Ghostlight was quit, and stays off until you start it.", "stopped": True}
    assert client.current_status() is None
    assert ask(start=True) == paired
    assert ask() == paired


def test_a_daemon_that_cannot_start_is_reported_with_the_remedy(ask):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        user_settings.update(port=holder.getsockname()[1])
        assert ask() == {"error": "Ghostlight did not start. Run `ghostlight doctor` to see why."}


def answers_to(stream):
    output = io.BytesIO()
    native_host.serve(io.BytesIO(stream), output)
    return unframed(output.getvalue())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.binary(max_size=40) | st.sampled_from([b"{}", b'{"type":"x"}', b"[" * 4000]), max_size=4))
def test_every_malformed_request_gets_an_error_of_its_own(bodies):
    assert [set(answer) for answer in answers_to(b"".join(map(framed, bodies)) + b"\0")] == [{"error"}] * len(bodies)


def test_an_oversized_request_is_refused_unread():
    (answer,) = answers_to(struct.pack("=I", 2**32 - 1))
    assert "4096 bytes" in answer["error"]
