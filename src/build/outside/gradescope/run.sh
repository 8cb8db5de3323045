#!/bin/sh
# Runs a Gradescope autograder in ./autograder, and keeps its results.
ours=$PWD/.framegrade
root=$PWD/autograder
mkdir -p "$ours/out" "$root/results"
printf '%s\n' "$FRAMEGRADE_WITH_ROOT" | while IFS= read -r name; do
  [ -n "$name" ] && sed "s|@FRAMEGRADE_ROOT@|$root|g" "$name" >"$ours/copy" && cat "$ours/copy" >"$name"
done
export HOME="$PWD" PATH="$ours/bin:$PATH" PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1 JAVA_TOOL_OPTIONS=-Xmx512m
cd "$root" || exit
# One process that never ends must leave time for the tests after it.
# shellcheck disable=SC3045 # dash and bash have it
ulimit -St $((FRAMEGRADE_SECONDS + 60))
export FRAMEGRADE_SOURCE="$root/source"
# As on Gradescope, the set-up comes before the submission. What it installs must be on this machine already.
[ ! -f source/setup.sh ] || bash source/setup.sh </dev/null >/dev/null 2>&1
# An autograder that comes as a Docker image often has its files directly in /autograder.
for file in source/*; do
  [ -e "${file#source/}" ] || [ "$file" = source/submission ] || ln -s "$file" .
done
rm -rf submission results/results.json
mkdir -p "$ours/submission" && mv "$ours/submission" submission
./run_autograder </dev/null 2>&1 | grep -av '^Picked up JAVA_TOOL_OPTIONS' | tail -c 20000
[ ! -f results/results.json ] || cp results/results.json "$ours/out/results.json"
