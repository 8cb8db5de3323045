#!/bin/sh
# Stands in for git. Many autograders clone their own repository and pull from it, so a clone is a copy of the
# autograder, and all else succeeds and does nothing.
[ "$1" = clone ] || exit 0
for last; do :; done
case $last in
*:* | *@*) last=$(basename "$last" .git) ;;
esac
copy=$(mktemp -d "$HOME/clone.XXXXXX") && cp -R "$FRAMEGRADE_SOURCE/." "$copy" && mkdir -p "$last" && cp -R "$copy/." "$last"
