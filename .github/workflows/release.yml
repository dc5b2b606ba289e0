# A tag such as v0.2.0 drafts a release with wheels and binaries. A manual run only builds them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The containers' old C library lets the result run on any distribution with glibc 2.28.
          - runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - runner: macos-15
          - runner: macos-15-intel
          - runner: windows-2025
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@stable
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: ${{ matrix.container }}
        run: echo /opt/python/cp311-cp311/bin >>"$GITHUB_PATH"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: bash .ci/slow/package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum memvouch-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag memvouch-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
