name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable && pip install 'maturin[zig]'
      - name: Archive
        run: scripts/release dist
      - name: Wheel
        # Zig links against an old C library, so that the wheel installs on any Linux since 2014.
        run: maturin build --profile dist --out dist ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
      - name: The wheel installs and grades
        run: |
          python -m venv "$RUNNER_TEMP/clean"
          "$RUNNER_TEMP/clean/bin/pip" install --no-index dist/*.whl
          "$RUNNER_TEMP/clean/bin/framegrade" test vexed
          "$RUNNER_TEMP/clean/bin/framegrade" check vexed fixtures/vexed/model
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    if: ${{ github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
