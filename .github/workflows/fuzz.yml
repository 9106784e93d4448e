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
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install what the jail needs
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap zsh
          sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make build
      - name: Fuzz the gate
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: bin/floorcheck fuzz --gate bin/floorgate --seed "$GITHUB_RUN_ID" --shard "$SHARD" --time 30m --out campaign
      - name: Real shells were the judge
        run: jq -e '.state.no_jail == null' campaign/campaign.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: campaign-${{ matrix.shard }}
          path: campaign

  native:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: go
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          language: go
          mode: batch
          fuzz-seconds: 3600
