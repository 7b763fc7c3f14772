#!/bin/sh
# Installs what the tests need into .venv and node_modules, then runs them. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
sh tests/prepare.sh
npm test
exec .venv/bin/python -m pytest "$@"
