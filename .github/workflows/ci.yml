# SPDX-License-Identifier: GPL-2.0
# For GitHub Actions. Each push runs "make check"; the long targets run weekly, or on request.
name: ci

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  make:
    strategy:
      fail-fast: false
      matrix:
        target: ${{ fromJSON(contains(fromJSON('["push", "pull_request"]'), github.event_name) && '["check"]' || '["check-all 7.3", "check-all 6.12", "check-all 6.1", "stress"]') }}
    # "make check-all" needs more disk than the smallest hosted runner promises; see docs/lab.md.
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: |
          set -- $TARGET
          make "$1" ${2:+LAB="-k $2"}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: ${{ matrix.target }}
          path: |
            build/results
            build/stress
