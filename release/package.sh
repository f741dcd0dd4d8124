#!/usr/bin/env bash
# Packs one system's binary as OUT/hangar-TARGET.tar.gz, with its licences and completions.
set -euo pipefail
[[ $# == 4 ]] || { echo "usage: $0 BINARY TARGET NOTICES OUT" >&2 && exit 2; }
binary=$1 name=hangar-$2 notices=$3 out=$4
source=$(dirname "${BASH_SOURCE[0]}")/..

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/$name/completions" "$out"
cp "$binary" "$source/LICENSE" "$source"/*.md "$work/$name"
cp -R "$source/docs" "$work/$name"
cp "$notices" "$work/$name/THIRD-PARTY-NOTICES.txt"
for pair in bash:hangar.bash zsh:_hangar fish:hangar.fish powershell:hangar.ps1; do
    "$binary" completions "${pair%:*}" >"$work/$name/completions/${pair#*:}"
done
# Without the variable, macOS adds a file of attributes for each file.
COPYFILE_DISABLE=1 tar -C "$work" -czf - "$name" >"$out/$name.tar.gz"
