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
      - uses: actions/checkout@v5
        with:
          path: ${{ matrix.folder }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO_VERSION }}
          cache: false
      - name: The tag's fingerprint equals the page's
        working-directory: ${{ matrix.folder }}
        run: |
          source=$(go run ./cmd/floorcheck --print-fingerprint)
          page=$(jq -er .edges.fingerprint published/floor-claims.json)
          if [ "$source" != "$page" ]; then
            echo "::error::the tag's fingerprint is $source, and the page vouches for $page"
            exit 1
          fi
      - name: Build
        working-directory: ${{ matrix.folder }}
        run: make release VERSION="$GITHUB_REF_NAME"
      - name: The released gate is what the released page says
        working-directory: ${{ matrix.folder }}
        run: |
          release=floorcheck_${GITHUB_REF_NAME}_linux_amd64
          tar -xzf "dist/$release.tar.gz" -C "$RUNNER_TEMP"
          dir=$RUNNER_TEMP/$release
          "$dir/floorcheck" check --gate "$dir/floorgate" --page "$dir/floor-claims.json" --rebuild .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.folder }}
          path: ${{ matrix.folder }}/dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
      - name: The two builds are identical
        run: |
          diff -r first second
          cd first
          sha256sum --check --ignore-missing checksums.txt
      - uses: sigstore/cosign-installer@v4.0.0
        with:
          cosign-release: v3.0.4
      - name: Sign the checksums
        run: cosign sign-blob --yes --bundle first/checksums.txt.sigstore.json first/checksums.txt
      - name: Verify as a user would
        run: |
          release=floorcheck_${GITHUB_REF_NAME}_linux_amd64
          tar -xzf "first/$release.tar.gz"
          "$release/floorcheck" check --static --gate "$release/floorgate" --page "$release/floor-claims.json" \
            --checksums first/checksums.txt \
            --certificate-identity "https://github.com/$GITHUB_REPOSITORY/.github/workflows/release.yml@refs/tags/$GITHUB_REF_NAME" \
            --certificate-oidc-issuer https://token.actions.githubusercontent.com
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          flags=(--repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes)
          if [[ $GITHUB_REF_NAME == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" first/*
