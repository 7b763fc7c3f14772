import json
import os
import subprocess
import zipfile
from pathlib import Path

import pytest

from ghostlight import __version__
from ghostlight.desktop import extension_build
from ghostlight.desktop.extension_linker import link
from ghostlight.errors import GhostlightError
from tests.browser.pages import NODE_MODULES, needs_node_modules


def named_files(value):
    if isinstance(value, dict | list):
        return [name for item in (value.values() if isinstance(value, dict) else value) for name in named_files(item)]
    return [value] if str(value).endswith((".js", ".html", ".png")) else []


@pytest.mark.parametrize("target", extension_build.TARGETS)
def test_the_command_prints_only_a_loadable_folder_inside_the_home(cli, empty_home, target):
    done = cli("extension", target)
    assert (done.stdout, done.stderr) == (f"{empty_home / 'extension' / target}\n", "")
    folder = Path(done.stdout.strip())
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert manifest["version"] == __version__
    assert [name for name in named_files(manifest) if not (folder / name).is_file()] == []
    assert (folder / "thunderbird").exists() == (target == "thunderbird")


def test_building_again_repairs_the_folder_and_touches_nothing_else():
    folder = extension_build.build("firefox")
    untouched = (folder / "manifest.json").stat().st_ino
    (folder / "pages" / "popup.js").write_text("damaged")
    (folder / "from-an-old-version.js").touch()
    extension_build.build("firefox")
    assert "damaged" not in (folder / "pages" / "popup.js").read_text("utf-8")
    assert not (folder / "from-an-old-version.js").exists()
    assert (folder / "manifest.json").stat().st_ino == untouched


def test_an_overlay_merges_replaces_and_deletes():
    base = {"kept": 1, "list": [1], "gone": 1, "nested": {"kept": 1, "gone": 1}}
    overlay = {"list": [2], "gone": None, "nested": {"gone": None, "new": 2}}
    assert extension_build.merge(base, overlay) == {"kept": 1, "list": [2], "nested": {"kept": 1, "new": 2}}


@pytest.mark.parametrize("target", ["chromium", "firefox"])
def test_every_permission_is_explained_and_no_file_is_open_to_pages(target):
    manifest = extension_build.manifest(target)
    manual = (NODE_MODULES.parent / "docs" / "extension.md").read_text("utf-8")
    assert [name for name in manifest["permissions"] if f"`{name}`" not in manual] == []
    assert not {"web_accessible_resources", "externally_connectable", "host_permissions"} & set(manifest)


def test_one_command_builds_the_archives_and_the_store_gets_no_key(cli, tmp_path):
    archives = [Path(line) for line in cli("extension", "--archive", tmp_path).stdout.splitlines()]
    assert [file.suffix for file in archives] == [".zip", ".xpi", ".xpi"]
    with zipfile.ZipFile(archives[0]) as packed:
        assert "key" not in json.loads(packed.read("manifest.json"))
    assert extension_build.archive("chromium", tmp_path / "again").read_bytes() == archives[0].read_bytes()


@needs_node_modules
def test_web_ext_lint_passes():
    command = [
        NODE_MODULES / ".bin" / "web-ext",
        "lint",
        "--output=json",
        "--source-dir",
        extension_build.build("firefox"),
    ]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "NO_UPDATE_NOTIFIER": "1"}, check=False)
    report = json.loads(done.stdout)
    assert report["errors"] + report["warnings"] == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [('import { a } from "./entry.js";\n', "imports itself"), ("export default 1;\n", "unsupported form")],
)
def test_the_linker_refuses_what_it_cannot_link(tmp_path, source, cause):
    (tmp_path / "entry.js").write_text(source)
    with pytest.raises(GhostlightError, match=cause):
        link(tmp_path / "entry.js", tmp_path)
