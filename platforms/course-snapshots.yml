# Holds a course's reference to its snapshots in every pull request. Copy it to .github/workflows/ of a PRIVATE
# repository (the log shows hidden cases), name your assignments' folders in ASSIGNMENTS, and set the repository
# variable FRAMEGRADE_WHEEL to the address of framegrade's wheel for Linux, or to its path in the repository.
name: snapshots
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read

env:
  ASSIGNMENTS: assignment # separated by spaces
  WHEEL: ${{ vars.FRAMEGRADE_WHEEL }}

jobs:
  snapshots:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install framegrade
        run: |
          python3 -m venv "$RUNNER_TEMP/framegrade"
          "$RUNNER_TEMP/framegrade/bin/pip" install --no-index "${WHEEL:?set the repository variable FRAMEGRADE_WHEEL}"
          echo "$RUNNER_TEMP/framegrade/bin" >>"$GITHUB_PATH"
      - name: Test the snapshots # the summary and the annotations need no flag here
        run: |
          read -ra assignments <<<"$ASSIGNMENTS"
          framegrade test "${assignments[@]}" --junit report/junit.xml --html report/snapshots.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: snapshot-report
          path: report
          retention-days: 14
