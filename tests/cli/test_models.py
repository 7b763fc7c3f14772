"""`ghostlight models`, and the refusal of packs that cannot be trusted."""

import json
import re
import shutil

import pytest

from ghostlight import packs, paths, settings
from ghostlight.download import sha256_of
from tests.browser.harness import PageServer
from tests.harness import wait_until
from tests.samples import HUMAN


@pytest.fixture
def own_pack(pack):
    """A copy of the default pack among the user's own, named `own`."""
    return shutil.copytree(pack.folder, paths.user_packs() / "own")


def rewrite_manifest(folder, **changes):
    file = folder / packs.manifest.MANIFEST
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def use_gguf(folder, gguf, sha256):
    rewrite_manifest(
        folder, surrogate={"name": packs.read_pack(folder).surrogate.name, "gguf": str(gguf), "sha256": sha256}
    )


def lose_gguf(folder):
    use_gguf(folder, folder / "gone.gguf", "0" * 64)


def change_gguf(folder):
    """A model that loads and has the right shape, but not the recorded hash."""
    use_gguf(folder, packs.read_pack(folder).surrogate.path, "0" * 64)


def raise_format(folder):
    rewrite_manifest(folder, format=packs.manifest.FORMAT + 1)


def cut_weights(folder):
    weights = folder / "weights.npz"
    weights.write_bytes(weights.read_bytes()[:-1000])


def garble_weights(folder):
    content = bytearray((folder / "weights.npz").read_bytes())
    content[len(content) // 2] ^= 0xFF
    (folder / "weights.npz").write_bytes(content)


def cut_judge(folder):
    (folder / "judge.npz").write_bytes((folder / "judge.npz").read_bytes()[:-1000])


FAULTS = {
    cut_judge: "judge.npz is missing or has changed",
    lose_gguf: "gone.gguf is missing",
    change_gguf: "is not the model that this pack was fitted on",
    raise_format: "needs a newer Ghostlight",
    cut_weights: "is damaged",
    garble_weights: "is damaged",
}


def listed(cli):
    return {entry["name"]: entry for entry in json.loads(cli("models", "--json", check=True).stdout)}


def assert_refused(result, cause):
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(f"Error: .*{cause}.*\n", result.stderr)


def test_the_list_says_what_is_in_use_and_what_is_fetched(cli, home, pack, own_pack):
    rewrite_manifest(own_pack, description="Mine\x1b[2J", surrogate={"name": "smollm2-135m", "quantisation": "BF16"})
    entries = listed(cli)
    assert entries[pack.name] == {
        "name": pack.name,
        "in_use": True,
        "folder": str(pack.folder),
        "description": pack.description,
        "surrogate": f"{pack.surrogate.name} {pack.surrogate.quantisation}",
        "fetched": True,
        "error": None,
    }
    assert (entries["own"]["in_use"], entries["own"]["fetched"]) == (False, False)
    shown = cli("models").stdout
    assert f"{pack.name} (in use)\n  {pack.description}\n" in shown
    assert shown.endswith("own\n  Mine\ufffd[2J\n  Model: smollm2-135m BF16, not fetched\n")


@pytest.mark.parametrize("fault", [raise_format, cut_weights])
def test_a_damaged_pack_is_listed_with_its_cause(cli, pack, own_pack, fault):
    fault(own_pack)
    shown = cli("models", check=True).stdout
    assert shown.count("Cannot be used") == 1
    assert re.search(f"Cannot be used: .*own.*{FAULTS[fault]}", shown)
    assert pack.description in shown


def test_the_list_warns_when_the_pack_in_use_is_gone(cli):
    settings.update(pack="deleted")
    assert "'deleted', is gone" in cli("models", check=True).stderr


def test_fetch_does_not_switch_and_use_does(cli, home, pack, own_pack):
    use_gguf(own_pack, pack.surrogate.path, sha256_of(pack.surrogate.path))
    assert cli("models", "fetch", "own").stdout == "The pack own is ready.\n"
    assert settings.read().pack == pack.name
    assert cli("models", "use", "own").stdout == "Now using the pack own.\n"
    assert settings.read().pack == "own"


def test_use_switches_a_running_daemon(cli, private_daemon, own_pack):
    private_daemon.start()
    assert "The daemon is loading it" in cli("models", "use", "own").stdout
    wait_until(lambda: (status := private_daemon.status()).pack == "own" and status.state == "ready")


def test_use_does_not_switch_when_the_download_fails(cli, monkeypatch, pack, own_pack):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with PageServer() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.add("No models here"))
        result = cli("models", "use", "own")
    assert result.returncode == 1
    assert "answered 404" in result.stderr
    assert settings.read().pack == pack.name


def test_an_unknown_pack_is_refused_with_the_choices(cli, pack):
    assert_refused(cli("models", "use", "nonesuch"), f"choose from .*{pack.name}")


@pytest.mark.parametrize("fault", FAULTS)
def test_use_refuses_a_faulty_pack(cli, home, pack, own_pack, fault):
    fault(own_pack)
    assert_refused(cli("models", "use", "own"), FAULTS[fault])
    assert settings.read().pack == pack.name


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_pack_gives_no_verdict(cli, home, own_pack, fault):
    settings.update(pack="own")
    fault(own_pack)
    assert_refused(cli("check", "--json", "--example"), FAULTS[fault])


def test_a_changed_model_is_refused_even_by_a_scan_that_would_not_need_it(cli, home, own_pack):
    settings.update(pack="own")
    change_gguf(own_pack)
    rows = "".join(json.dumps({"text": text}) + "\n" for text in HUMAN)
    assert_refused(cli("check", "--scan", "--json", "--format", "jsonl", "-", input=rows), FAULTS[change_gguf])


def test_the_daemon_gives_no_verdict_on_a_changed_model(cli, private_daemon, own_pack):
    settings.update(pack="own")
    change_gguf(own_pack)
    private_daemon.start(ready=False)
    assert_refused(cli("check", "--json", "--example"), FAULTS[change_gguf])
