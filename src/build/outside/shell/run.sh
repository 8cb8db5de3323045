#!/bin/sh
# Runs each test's commands, and keeps the start of what they print, with their exit code.
out=$PWD/.framegrade/out
mkdir -p "$out"
export HOME="$PWD" PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1 JAVA_TOOL_OPTIONS=-Xmx512m
# The steps of a workflow write to these.
export GITHUB_WORKSPACE="$PWD" GITHUB_OUTPUT=/dev/null GITHUB_ENV=/dev/null GITHUB_STEP_SUMMARY=/dev/null
limited() {
  if command -v timeout >/dev/null; then set -- timeout --foreground $((seconds * 3)) "$@"; fi
  # shellcheck disable=SC3045 # dash and bash have it
  (ulimit -St "$seconds" && "$@")
}
for number in $FRAMEGRADE_NUMBERS; do
  seconds=$(cat ".framegrade/$number.seconds")
  {
    {
      limited bash ".framegrade/$number.setup" </dev/null >&2 && limited bash ".framegrade/$number.run" <".framegrade/$number.in"
      echo $? >"$out/$number.code"
    } 2>&1 >&3 | grep -v '^Picked up JAVA_TOOL_OPTIONS' | tail -c 20000 >"$out/$number.err"
  } 3>&1 | head -c 500000 >"$out/$number.out"
  if [ "$(cat "$out/$number.code")" = 124 ]; then echo "it timed out" >"$out/$number.err"; fi
  echo "$number"
done
