name: Systems

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  walk-through:
    name: Install, use and remove on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Walk through under a virtual display
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends xvfb trayer libglib2.0-bin \
            python3-venv python3-gi gir1.2-gtk-3.0 gir1.2-ayatanaappindicator3-0.1
          xvfb-run --auto-servernum sh -c 'trayer & python tests/systems/walk_through.py'
      - name: Walk through
        if: runner.os != 'Linux'
        run: python tests/systems/walk_through.py

  release-files:
    name: Build the wheel and the extensions
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install --prefer-binary --extra-index-url https://abetlen.github.io/llama-cpp-python/whl/cpu dist/*.whl
          ghostlight extension --archive dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-files
          path: dist
          if-no-files-found: error

  release:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [walk-through, release-files]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release-files
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
