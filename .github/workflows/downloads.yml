name: Tests and downloads

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-latest]
    steps:
      - name: Keep the line endings of the tests' fixtures
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[test]"
      - name: Run the portable tests
        run: python -m pytest -n auto @tests/portable.txt

  download:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # A Linux download needs a glibc as new as that of the system that built it.
        system: [windows-latest, macos-latest, ubuntu-22.04]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python deploy/build_download.py
      - uses: actions/upload-artifact@v4
        with:
          name: playhall-${{ runner.os }}
          path: dist/playhall-*
          if-no-files-found: error
          compression-level: 0
      - name: Check its commands
        if: runner.os != 'Linux'
        run: python -m tests.download.check dist/playhall-* --no-graphics
      - name: Check its commands and its window
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libgl1 libopengl0 libegl1 libgl1-mesa-dri xvfb xdotool
          python -m tests.download.check dist/playhall-*
