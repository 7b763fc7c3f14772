import re

import pytest

from ghostlight.cli.main import COMMANDS
from tests.harness import environment, run_cli

SLOW = {"numpy", "rich", "sklearn", "llama_cpp", "torch", "PIL", "httpx", "selectolax", "pystray", "psutil", "asyncio"}


def imported_by(home, *arguments):
    result = run_cli(home, *arguments, env=environment(home) | {"PYTHONPROFILEIMPORTTIME": "1"}, check=True)
    return set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))


def test_help_imports_nothing_slow(empty_home):
    assert imported_by(empty_home, "--help") & (SLOW | {"click", "msgspec", "websockets"}) == {"click"}


def test_status_imports_nothing_slow(daemon):
    assert imported_by(daemon.home, "status") & (SLOW | {"websockets"}) == {"websockets"}


def test_help_walks_through_commands_that_exist(cli):
    named = set(re.findall(r"^ +ghostlight (\S+)", cli("--help").stdout, re.MULTILINE))
    assert {"setup", "check"} <= named <= {command.name for command in COMMANDS}


@pytest.mark.parametrize("command", ["pause", "resume", "pairing-code"])
def test_a_command_that_needs_the_daemon_says_how_to_start_it(cli, command):
    result = cli(command)
    assert result.returncode == 1
    assert result.stderr == "Error: the daemon is not running; start it with `ghostlight start`\n"
