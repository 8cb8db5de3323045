#!/bin/sh
# Stands in for the compilers that a Makefile calls. It logs the arguments, drops those that would
# make this build differ from everyone else's, and adds framegrade's own, which come one a line.
set -f
printf '%s\n' "$@" >>"${FRAMEGRADE_LOG:?}"
for argument; do
    shift
    case $argument in
    -O* | -w | -Werror | -Werror=* | -static | -static-lib* | -fsanitize=* | -stdlib=* | -march=*) ;;
    *) set -- "$@" "$argument" ;;
    esac
done
case $0 in
*++) compiler=${FRAMEGRADE_CXX:?} flags=${FRAMEGRADE_CXX_FLAGS:?} ;;
*) compiler=${FRAMEGRADE_CC:?} flags=${FRAMEGRADE_CC_FLAGS:?} ;;
esac
IFS='
'
# shellcheck disable=SC2086 # The flags are split at line ends on purpose.
exec "$compiler" "$@" $flags
