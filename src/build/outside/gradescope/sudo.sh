#!/bin/sh
# Stands in for sudo: there is only one user here, so the command runs as it is.
while :; do
  case $1 in
  -u | -g) shift 2 ;;
  -*) shift ;;
  *) exec env "$@" ;;
  esac
done
