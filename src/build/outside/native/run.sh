#!/bin/sh
# Runs a GoogleTest or Catch2 suite, each test in a process of its own, so that one that crashes or never ends fails
# alone. So does one that calls a function which is declared and not defined.
set -f
IFS='
'
runner=$1
shift
mkdir -p reports .framegrade
for folder in $FRAMEGRADE_FOLDERS; do set -- "$@" -iquote "$folder"; done
set -- "$@" -idirafter /usr/include/catch2
has() { echo "#include <$1>" | g++ -idirafter . -E -x c++ - >/dev/null 2>&1; }
if [ "$runner" = googletest ]; then
  has gtest/gtest.h || { echo "GoogleTest is not installed: run \`sudo apt install libgtest-dev\`"; exit 127; }
  libraries="-lgtest_main
-lgtest"
elif has catch2/catch_all.hpp; then
  libraries="-lCatch2Main
-lCatch2"
else
  has catch2/catch.hpp || [ -n "$(find . -name catch.hpp)" ] || { echo "Catch2 is not installed: run \`sudo apt install catch2\`"; exit 127; }
  libraries=
  # shellcheck disable=SC2086 # a name a line
  grep -q CATCH_CONFIG_ $FRAMEGRADE_TESTS || {
    header=$(find . -name catch.hpp | head -n 1)
    printf '#define CATCH_CONFIG_MAIN\n#include "%s"\n' "${header:-catch2/catch.hpp}" | g++ -c -x c++ - -o .framegrade/main.o
    libraries=.framegrade/main.o
  }
fi
# From an archive, the linker takes only what the tests need and have not included.
number=0
ar rc .framegrade/own.a
for source in $FRAMEGRADE_SOURCES; do
  number=$((number + 1))
  case $source in *.c) compiler=gcc ;; *) compiler=g++ ;; esac
  $compiler -w "$@" -c "./$source" -o .framegrade/$number.o && ar rcs .framegrade/own.a .framegrade/$number.o
done
# shellcheck disable=SC2086 # a name a line
g++ -w $FRAMEGRADE_TESTS .framegrade/own.a "$@" $libraries -pthread -no-pie -Wl,--unresolved-symbols=ignore-all \
  -o .framegrade/tests || exit 1

list() {
  if [ "$runner" = googletest ]; then
    .framegrade/tests --gtest_list_tests | awk '/^  / { print suite $1; next } { suite = $1 }'
  else
    { .framegrade/tests --list-test-names-only 2>/dev/null | grep . || .framegrade/tests --list-tests --verbosity quiet; } | sed 's/[][,\\]/\\&/g'
  fi
}
for test in $(list </dev/null); do
  number=$((number + 1))
  (
    # shellcheck disable=SC3045 # dash and bash have it
    ulimit -t "${FRAMEGRADE_SECONDS%.*}"
    if [ "$runner" = googletest ]; then
      .framegrade/tests "--gtest_filter=$test" --gtest_output=xml:reports/$number.xml
    else
      .framegrade/tests "$test" --reporter junit --out reports/$number.xml
    fi
  ) </dev/null >/dev/null 2>&1
done 2>/dev/null
