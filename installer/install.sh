#!/bin/sh
# Installs or upgrades Ghostlight for this user, on Linux and macOS. It finds a Python, and install.py does the rest.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
case $(uname) in
Darwin) data="$HOME/Library/Application Support" system_python= ;; # Its python3 would open a dialog.
*) data="$HOME/.local/share" system_python=/usr/bin/python3 ;;
esac
home=${GHOSTLIGHT_HOME:-${XDG_DATA_HOME:-$data}/ghostlight}
case $home in \~/*) home=$HOME/${home#\~/} ;; esac
own="$home/runtime/python"

fail() {
    echo "Error: $1" >&2
    exit 1
}

# The system's Python comes before others, because the tray's menu needs the GTK bindings that were built for it.
find_python() {
    for python in "${GHOSTLIGHT_PYTHON:-}" "$own"/cpython-*/bin/python3 "$system_python" \
        python3.13 python3.12 python3.11 python3.14 python3; do
        python=$(command -v "$python") || continue
        [ "$python" != /usr/bin/python3 ] || [ -n "$system_python" ] || continue
        "$python" -I "$here/suitable.py" 2>/dev/null && return
    done
    return 1
}

fetch_python() {
    uv=$(command -v uv) || {
        uv="$own/uv/uv"
        { curl -fsSL --connect-timeout 10 "$1" || wget -qO- --timeout=10 --tries=1 "$1"; } 2>/dev/null |
            UV_UNMANAGED_INSTALL="$own/uv" sh >/dev/null
    }
    version=$("$system_python" -V 2>/dev/null | grep -o '3\.1[1234]') || version=3.13
    [ -x "$uv" ] && UV_PYTHON_INSTALL_DIR="$own" UV_PYTHON_INSTALL_BIN=0 "$uv" --no-cache python install "$version"
}

if ! find_python; then
    if [ -d "$here/python" ]; then
        mkdir -p "$own"
        cp -R "$here"/python/. "$own"
        chmod +x "$own"/cpython-*/bin/* # A USB stick may not have kept the mode.
        find_python || fail "the Python in this bundle does not run on this computer"
    elif [ -f "$here/python-version" ]; then
        fail "this bundle needs Python $(cat "$here/python-version"). Install it, or name it in GHOSTLIGHT_PYTHON"
    else
        echo "No suitable Python was found. Fetching one for Ghostlight alone."
        { fetch_python https://astral.sh/uv/install.sh && find_python; } ||
            fail "cannot fetch a Python. Install Python 3.11 to 3.14 (on Debian and Ubuntu, python3-venv) and try again"
    fi
fi
exec "$python" -I -B "$here/install.py" --home "$home" "$@"
