#!/bin/bash
# Gradescope runs this once, when it builds the image. It fails, and so the build fails, unless the model solution
# earns full marks here. The network is used only if the image lacks a compiler.
set -euo pipefail
source_folder=$(cd -- "$(dirname -- "$0")" && pwd)
assignment='' tools=()
# shellcheck source=/dev/null
. "$source_folder/settings.sh"

packages=()
for tool in "${tools[@]}"; do
  command -v "${tool%%=*}" >/dev/null || packages+=("${tool#*=}")
done
if ((${#packages[@]})); then
  echo "The base image lacks a compiler, so this is installed: ${packages[*]}"
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y "${packages[@]}"
fi

chmod +x "$source_folder"/bin/*
# The model solution's build must not stay in the image, where a student's program might find it.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf -- "$XDG_CACHE_HOME"' EXIT
"$source_folder/bin/grader" bundle "$source_folder/$assignment" --check-model
