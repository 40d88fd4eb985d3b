# On a tag such as v0.1.0: packages for each system, a release that holds them, and the page.
# PyPI and the MCP registry get them only if the repository has the variable PUBLISH, and is a trusted publisher on PyPI.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    strategy:
      matrix:
        include:
          # An old glibc, so that the program runs on old systems too.
          - { os: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64, python: python3.12 }
          - { os: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64, python: python3.12 }
          - { os: macos-15, python: python3 }
          - { os: macos-15-intel, python: python3 }
          - { os: windows-2025, python: python, ending: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      RUSTFLAGS: ${{ matrix.flags }}
      PROGRAM: target/release/occtmcp${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: cargo build --release --locked -p occtmcp
      - run: test "$("$PROGRAM" --version)" = "occtmcp ${GITHUB_REF_NAME#v}"
      - run: '"$PROGRAM" run server/examples/bearing-block.py -o block.step -o block.png -o block.pdf'
      - run: ${{ matrix.python }} -m pip install wheel
      - run: ${{ matrix.python }} packaging/pack.py "$PROGRAM" out "$GITHUB_REPOSITORY_OWNER"
      - uses: actions/upload-artifact@v4
        with: { name: "packages-${{ matrix.os }}", path: out }

  release:
    needs: pack
    runs-on: ubuntu-24.04
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: packages-*, path: out, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" out/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env: { GH_TOKEN: "${{ github.token }}" }

  publish:
    if: ${{ vars.PUBLISH }}
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions: { id-token: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: packages-*, path: out, merge-multiple: true }
      - run: mkdir dist && cp out/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - working-directory: out
        run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
        env: { GH_TOKEN: "${{ github.token }}" }

  page:
    needs: pack
    runs-on: ubuntu-24.04
    environment: github-pages
    permissions: { contents: read, pages: write, id-token: write }
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with: { targets: wasm32-unknown-unknown }
      - run: web/build
      - uses: actions/upload-pages-artifact@v3
        with: { path: web/dist }
      - uses: actions/deploy-pages@v4
