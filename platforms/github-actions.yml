# Grades a class in four shards, then merges them. Copy it to .github/workflows/ of a PRIVATE repository that holds
# the assignment in assignment/ and the submissions in class/, and set the repository variable FRAMEGRADE_WHEEL to the
# address of framegrade's wheel for Linux, or to its path in the repository.
name: grade
on: workflow_dispatch
permissions:
  contents: read

env:
  WHEEL: ${{ vars.FRAMEGRADE_WHEEL }}

jobs:
  grade:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install framegrade
        run: |
          python3 -m venv "$RUNNER_TEMP/framegrade"
          "$RUNNER_TEMP/framegrade/bin/pip" install --no-index "${WHEEL:?set the repository variable FRAMEGRADE_WHEEL}"
          echo "$RUNNER_TEMP/framegrade/bin" >>"$GITHUB_PATH"
      - run: framegrade grade assignment class --out shard --shard "$SHARD"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }} # a shard with one grader-error still holds everyone else's result
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          retention-days: 1

  merge:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install framegrade
        run: |
          python3 -m venv "$RUNNER_TEMP/framegrade"
          "$RUNNER_TEMP/framegrade/bin/pip" install --no-index "${WHEEL:?set the repository variable FRAMEGRADE_WHEEL}"
          echo "$RUNNER_TEMP/framegrade/bin" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v7
        with:
          path: ${{ runner.temp }}/shards
      - run: framegrade merge "$RUNNER_TEMP"/shards/shard-* --out results
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          retention-days: 7
