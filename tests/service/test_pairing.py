import stat
import sys

import pytest

from ghostlight.service import pairing


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guards the profile folder with access lists")
def test_only_its_owner_can_read_the_secret_even_after_a_careless_copy():
    first = pairing.publish(20_000)
    assert stat.S_IMODE(pairing.file().stat().st_mode) == 0o600
    pairing.file().chmod(0o644)
    assert pairing.publish(20_000) == first
    assert stat.S_IMODE(pairing.file().stat().st_mode) == 0o600


@pytest.mark.parametrize("content", ["", "{", '{"format": 1, "port": 20000, "secret": ""}'])
def test_a_damaged_file_never_gives_a_weak_secret(content):
    lost = pairing.publish(20_000)
    pairing.file().write_text(content)
    assert pairing.read() is None
    renewed = pairing.publish(20_000)
    assert len(renewed.secret) == 32
    assert renewed.secret != lost.secret
    assert pairing.read() == renewed
