# Grades a class in four shards, then merges them. Copy it to .github/workflows/ of a PRIVATE repository that holds
# the assignment in assignment/ and the submissions in class/, and set the repository variable FRAMEGRADE_GIT to the
# address of framegrade's repository.
name: grade
on: workflow_dispatch
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - run: cargo install --locked --git "$FRAMEGRADE_GIT" --root . framegrade && tar -cf framegrade.tar bin
        env:
          FRAMEGRADE_GIT: ${{ vars.FRAMEGRADE_GIT }}
      - uses: actions/upload-artifact@v7
        with:
          name: framegrade
          path: framegrade.tar # an artifact does not keep a file's mode, and a tar does
          retention-days: 1

  grade:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: framegrade
      - run: tar -xf framegrade.tar && bin/framegrade grade assignment class --out shard --shard "$SHARD"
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
      - uses: actions/download-artifact@v7
      - run: tar -xf framegrade/framegrade.tar && bin/framegrade merge shard-* --out results
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          retention-days: 7
