#!/bin/sh
# Installs what the tests and linters need. Run it from the top of the checkout; it is quick the second time.
set -eu

if command -v apt-get >/dev/null; then
    packages=$(cat tests/debian-packages.txt)
    # shellcheck disable=SC2086
    if ! dpkg -s $packages >/dev/null 2>&1; then
        [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
        $sudo apt-get update -q
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $packages
    fi
else
    echo "The tests drive the programs in tests/debian-packages.txt. Install their equivalents." >&2
fi

if ! cmp -s pyproject.toml .venv/pyproject.toml; then
    python3 -m venv .venv
    CMAKE_ARGS="${CMAKE_ARGS:--DLLAVA_BUILD=OFF}" .venv/bin/python -m pip install -q --editable ".[dev]"
    cp pyproject.toml .venv/
fi

if ! cmp -s package-lock.json node_modules/package-lock.copy; then
    npm ci --no-audit --no-fund
    cp package-lock.json node_modules/package-lock.copy
fi
