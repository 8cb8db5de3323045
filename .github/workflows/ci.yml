name: ci
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ runner.arch }}-${{ hashFiles('Cargo.lock') }}
      - run: rustup update stable && rustup component add clippy rustfmt
      # The snapshots go first, so that a pull request gets its diff even when the tests then fail on it.
      - name: Snapshots
        run: |
          cargo build --locked
          target/debug/framegrade test fixtures/* examples/bank --junit report/junit.xml --html report/snapshots.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: snapshot-report
          path: report
          retention-days: 14
      - uses: mamba-org/setup-micromamba@v2
        if: ${{ !cancelled() }}
      # No test may be skipped. Those of the sandbox need root, and user namespaces, which Ubuntu restricts.
      - name: Lints and tests
        if: ${{ !cancelled() }}
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run
      - name: Other features, targets and compilers
        if: ${{ !cancelled() }}
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/compatibility
      - name: Let the cache read what root wrote
        if: ${{ always() }}
        run: sudo chown -R "$USER" target ~/.cargo

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: cargo run --locked -- doctor
      - run: cargo test --locked --test portable
