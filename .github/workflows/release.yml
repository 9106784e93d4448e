# Users pin this file's path and the tag: the signing certificate names
# https://github.com/OWNER/REPOSITORY/.github/workflows/release.yml@refs/tags/TAG.
# Renaming the file, or signing in a called workflow, changes that identity.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  # The bytes of a release depend on the exact toolchain.
  GO_VERSION: "1.26.8"
  GOTOOLCHAIN: local
  TAG: ${{ github.ref_name }}

defaults:
  run:
    shell: bash

jobs:
  # Two machines build from different folders with no shared cache. Neither can sign.
  build:
    strategy:
      matrix:
        folder: [first, second]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          path: ${{ matrix.folder }}
          persist-credentials: false
      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version: ${{ env.GO_VERSION }}
          cache: false
      - run: .ci/steps build
        working-directory: ${{ matrix.folder }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.folder }}
          path: ${{ matrix.folder }}/dist
          if-no-files-found: error

  # Each platform's gate is checked on that platform. None of these machines can sign.
  attest:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: first
          path: dist
      - run: .ci/steps attest
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: statement-${{ matrix.os }}
          path: statements

  publish:
    needs: attest
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: first
          path: dist
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: second
          path: second
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: statement-*
          merge-multiple: true
          path: statements
      - run: .ci/steps same second
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
        with:
          cosign-release: v3.0.4
      - run: .ci/steps sign
      - run: .ci/steps verify
      - run: .ci/steps publish
        env:
          GH_TOKEN: ${{ github.token }}
