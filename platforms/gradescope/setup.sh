#!/bin/bash
# Gradescope runs this once, when it builds the image. It fails, and so the build fails, unless the model solution
# earns full marks here. The network is used only if the image lacks a compiler.
set -euo pipefail
source_folder=$(cd -- "$(dirname -- "$0")" && pwd)
assignment='' tools=() options=()
# shellcheck source=/dev/null
. "$source_folder/settings.sh"

packages=()
for tool in "${tools[@]}"; do
  command -v "${tool%%=*}" >/dev/null || packages+=("${tool#*=}")
done
if ((${#packages[@]})); then
  echo "The base image lacks a compiler, so this is installed: ${packages[*]}"
  if command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "${packages[@]}"
  elif manager=$(command -v dnf || command -v microdnf || command -v yum); then
    # Fedora and Rocky have other names for two of them.
    packages=("${packages[@]/#g++/gcc-c++}")
    "$manager" install -y "${packages[@]/#default-jdk-headless/java-devel}"
  else
    echo "The base image has neither apt-get nor dnf. Choose one that has these installed." >&2
    exit 1
  fi
fi

chmod +x "$source_folder"/bin/*
# The model solution's build must not stay in the image, where a student's program might find it.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf -- "$XDG_CACHE_HOME"' EXIT
"$source_folder/bin/grader" bundle "$source_folder/$assignment" --check-model "${options[@]}"
