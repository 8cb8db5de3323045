# Holds a course's reference to its snapshots in every pull request. Copy it to .github/workflows/ of a PRIVATE
# repository (the log shows hidden cases), name your assignments' folders in ASSIGNMENTS, and set the repository
# variables FRAMEGRADE_GIT and FRAMEGRADE_REV to the address of framegrade's repository and the commit to use.
name: snapshots
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read

env:
  ASSIGNMENTS: assignment # separated by spaces

jobs:
  snapshots:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        id: installed
        with:
          path: ~/framegrade
          key: framegrade-${{ runner.arch }}-${{ vars.FRAMEGRADE_REV }}
      - name: Install framegrade
        if: steps.installed.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$FRAMEGRADE_GIT" --rev "$FRAMEGRADE_REV" --root ~/framegrade framegrade
        env:
          FRAMEGRADE_GIT: ${{ vars.FRAMEGRADE_GIT }}
          FRAMEGRADE_REV: ${{ vars.FRAMEGRADE_REV }}
      - name: Test the snapshots # the summary and the annotations need no flag here
        run: |
          read -ra assignments <<<"$ASSIGNMENTS"
          ~/framegrade/bin/framegrade test "${assignments[@]}" --junit report/junit.xml --html report/snapshots.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: snapshot-report
          path: report
          retention-days: 14
