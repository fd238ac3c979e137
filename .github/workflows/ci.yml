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
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      # Debian, because Ubuntu has Chromium only as a snap.
      image: python:3.11-bookworm
      # The tests kill processes, and something must reap the orphans.
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Let the container's user read the clone with git
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
