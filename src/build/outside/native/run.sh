#!/bin/sh
# Runs a GoogleTest or Catch2 suite, each test in a process of its own, so that one that crashes or never ends fails
# alone. So does one that calls a function which is declared and not defined. Errors in the tests go to `errors`.
set -f
IFS='
'
runner=$1
shift
out=.framegrade/out
mkdir -p $out
for folder in $FRAMEGRADE_FOLDERS; do set -- "$@" -iquote "$folder" -idirafter "$folder"; done
set -- "$@" -idirafter /usr/include/catch2 -ftrack-macro-expansion=0 -fno-diagnostics-show-caret -fdiagnostics-column-unit=byte -w
has() { echo "#include <$1>" | g++ -idirafter . -E -x c++ - >/dev/null 2>&1; }
is_there() { [ "$(g++ -print-file-name="$1")" != "$1" ]; }
if [ "$runner" = googletest ]; then
  has gtest/gtest.h || { echo "GoogleTest is not installed: run \`sudo apt install libgtest-dev\`"; exit 127; }
  libraries="-lgtest_main
$(is_there libgmock.a && echo -lgmock)
-lgtest"
elif [ -n "$FRAMEGRADE_BRINGS_CATCH" ]; then
  libraries=$(find .framegrade -name catch.o)
elif has catch2/catch_all.hpp; then
  libraries="-lCatch2Main
-lCatch2"
elif is_there libCatch2WithMain.a; then
  libraries=-lCatch2WithMain
elif has catch2/catch.hpp; then
  printf '#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n' | g++ -c -x c++ - -o .framegrade/catch.o
  libraries=.framegrade/catch.o
else
  echo "Catch2 is not installed: run \`sudo apt install catch2\`"
  exit 127
fi
number=0
compile() {
  number=$((number + 1))
  source=$1
  shift
  case $source in *.c) compiler=gcc ;; *) compiler=g++ ;; esac
  $compiler "$@" -c "./$source" -o .framegrade/$number.o
}
objects=
for source in $FRAMEGRADE_TESTS; do
  compile "$source" "$@" 2>.framegrade/errors || cat .framegrade/errors >>$out/errors
  objects="$objects
.framegrade/$number.o"
done
[ ! -f $out/errors ] || exit 1
# From an archive, the linker takes only what the tests need and have not included.
ar rc .framegrade/own.a
for source in $FRAMEGRADE_SOURCES; do
  compile "$source" "$@" 2>>$out/unbuilt && ar rcs .framegrade/own.a .framegrade/$number.o
done
# shellcheck disable=SC2086 # a name a line
g++ $objects .framegrade/own.a "$@" $libraries -pthread -no-pie -Wl,--warn-unresolved-symbols -o .framegrade/tests \
  2>$out/unlinked || { cat $out/unlinked; exit 1; }

list() {
  if [ "$runner" = googletest ]; then
    # shellcheck disable=SC2086 # an argument a line
    .framegrade/tests --gtest_list_tests $FRAMEGRADE_SELECTION | awk '/^  / { print suite "\t" $1; next } { suite = substr($1, 1, length($1) - 1) }'
  else
    # Version 3 of Catch2 lists its tests with other options than version 2.
    options=--list-test-names-only
    .framegrade/tests --help | grep -q -e "$options" || options=$(printf '%s\n' --list-tests --verbosity quiet)
    # shellcheck disable=SC2086 # an argument a line
    .framegrade/tests $options $FRAMEGRADE_SELECTION | sed '/^$/d; s/^"\(#.*\)"$/\1/; s/^/\t/'
  fi
}
tests=$(list </dev/null)
for test in $tests; do printf 'listed\t%s\t\n' "$test"; done >$out/journal
[ -z "$FRAMEGRADE_LISTS_ONLY" ] || exit 0
for test in $tests; do
  number=$((number + 1))
  holder=${test%%	*}
  name=${test#*	}
  if [ "$runner" = googletest ]; then
    case "/$holder/$name" in */DISABLED_*) printf 'disabled\t%s\t\n' "$test" >>$out/journal; continue ;; esac
    set -- "--gtest_filter=$holder.$name" --gtest_output=xml:$out/$number.xml
  else
    # A backslash before each character keeps Catch2 from reading any as a wildcard, a tag or an option.
    set -- "$(printf '%s' "$name" | sed 's/[^[:alnum:] ]/\\&/g')" --reporter junit --out $out/$number.xml
  fi
  (
    # shellcheck disable=SC3045 # dash and bash have it
    ulimit -St "$FRAMEGRADE_SECONDS"
    .framegrade/tests "$@"
  ) </dev/null >/dev/null 2>&1
  printf 'exited\t%s\t%s %s.xml\n' "$test" $? $number >>$out/journal
done 2>/dev/null
