name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  on-debian:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            target: x86_64-unknown-linux-gnu
          - system: windows
            target: x86_64-pc-windows-gnu
            packages: g++-mingw-w64-x86-64-posix
          - system: web
            target: wasm32-unknown-unknown
    runs-on: ubuntu-latest
    # Its glibc decides the oldest Linux that the executable runs on.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.system == 'web'
      - run: apt-get update && apt-get install -y --no-install-recommends zip ${{ matrix.packages }}
      - run: rustup target add ${{ matrix.target }}
      - run: tools/release ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/teacup-*
          if-no-files-found: error

  on-macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: tools/release macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/teacup-*
          if-no-files-found: error

  attach:
    needs: [on-debian, on-macos]
    # One system's failure does not hold back the others' archives.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release upload --clobber "$TAG" teacup-*
        env:
          TAG: ${{ github.event.release.tag_name }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
