name: fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Each run has a seed of its own, and the shards share out its cases.
  campaign:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version-file: go.mod
      - name: Install what the jail needs
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap zsh
          sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/steps fuzz
        env:
          SEED: ${{ github.run_id }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          TIME: 30m
      - if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: campaign-${{ matrix.shard }}
          path: campaign

  native:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@884713a6c30a92e5e8544c39945cd7cb630abcd1 # v1
        with:
          language: go
      - uses: google/clusterfuzzlite/actions/run_fuzzers@884713a6c30a92e5e8544c39945cd7cb630abcd1 # v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          language: go
          mode: batch
          fuzz-seconds: 3600
