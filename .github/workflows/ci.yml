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
        include:
          - os: windows-latest
            platforms: --target Win64
            rust-targets: x86_64-pc-windows-msvc
          - os: macos-latest
            platforms: --target Mac --target IOS
            rust-targets: aarch64-apple-darwin,x86_64-apple-darwin,aarch64-apple-ios
          - os: ubuntu-latest
            platforms: --target Linux --target Android
            rust-targets: aarch64-linux-android
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install stable --profile minimal --no-self-update --target ${{ matrix.rust-targets }}
      - run: cargo test --locked --package phalanx --package xtask
      - run: cargo xtask check-package libraries
      - run: cargo xtask package --out target/packages ${{ matrix.platforms }}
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
          fetch-depth: 0 # The public API and the nodes are compared with the released commit.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
