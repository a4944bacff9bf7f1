name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Each platform must give the golden hashes, and link the package with its own compiler.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo test --locked --package phalanx --package xtask
      - run: cargo xtask check-package libraries
      - run: cargo xtask package --out target/packages
      - uses: actions/upload-artifact@v7
        with:
          name: Phalanx-${{ runner.os }}
          path: target/packages

  # The linters, the emulated platforms and the plugin's checks.
  all-checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The public API is compared with the released commit.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
