#!/bin/sh
# usage: loop.sh CASES FILE
#
# The yardstick: builds one program, pipes each case into it, and prints the name of each that it gets right.
# With RECORD set, it writes the expected output instead.
here=${2##*/}.d
mkdir -p "$here"
case $2 in
*.c) gcc -o "$here/program" "$2" -lm 2>/dev/null || exit 0 && run=$here/program ;;
*.java) javac -d "$here" "$2" 2>/dev/null || exit 0 && run="java -cp $here Main" ;;
*.js) run="node $2" ;;
*) run="python3 $2" ;;
esac
for input in "$1"/*.in; do
  # shellcheck disable=SC2086
  if [ -n "${RECORD-}" ]; then
    $run <"$input" >"${input##*/}.out" 2>/dev/null
  elif timeout 3 $run <"$input" 2>/dev/null | cmp -s - "${input##*/}.out"; then
    echo "${input##*/}"
  fi
done
exit 0
