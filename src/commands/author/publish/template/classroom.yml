# Checks the work in this repository at each push. It is for the student's own use: the course grades with its own
# copy of the assignment. GitHub Classroom looks for the names of this file, of the workflow and of its job.
name: Autograding Tests
on: [push, repository_dispatch, workflow_dispatch]
permissions:
  contents: read

env:
  # What the assignment needs beside framegrade and GitHub's own compilers, separated by spaces.
  PIP_PACKAGES: ""
  APT_PACKAGES: ""

jobs:
  run-autograding-tests:
    if: github.actor != 'github-classroom[bot]'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install framegrade
        run: |
          python3 -m venv "$RUNNER_TEMP/framegrade"
          "$RUNNER_TEMP/framegrade/bin/pip" install --no-index -r .framegrade/requirements.txt
          echo "$RUNNER_TEMP/framegrade/bin" >>"$GITHUB_PATH"
      - name: Install what the assignment needs
        run: |
          read -ra from_pip <<<"$PIP_PACKAGES"
          read -ra from_apt <<<"$APT_PACKAGES"
          if ((${#from_pip[@]})); then pip install "${from_pip[@]}"; fi
          if ((${#from_apt[@]})); then sudo apt-get update -q; sudo apt-get install -qy "${from_apt[@]}"; fi
      - name: Check the work
        run: framegrade check .framegrade/assignment .
