#!/usr/bin/env bash
# Runs real upgrades in a network namespace of their own, with a Docker engine of their own.
#
#   HANGAR_BIN=FILE TOOLCHAINS_PREFIX=DIR run.sh [unittest's arguments, such as -k Pnpm]
#
# The package managers are installed into DIR first, unless it has them.
set -euo pipefail
suite=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

die() { echo "error: $*" >&2; exit 2; }

((EUID == 0)) || die "The suite starts a Docker engine, which takes root"
for program in node npm python3 git rustc ip unshare bwrap dockerd docker micromamba; do
    command -v "$program" >/dev/null || die "\`$program\` is not on PATH. Install it, and run this again"
done

HANGAR_BIN=$(realpath "${HANGAR_BIN:?}")
TOOLCHAINS_PREFIX=$(realpath -m "${TOOLCHAINS_PREFIX:?}")
export HANGAR_BIN TOOLCHAINS_PREFIX

mkdir -p "$TOOLCHAINS_PREFIX"
cd "$TOOLCHAINS_PREFIX"
[[ -d conda ]] || micromamba create --yes --prefix "$PWD/conda" --channel conda-forge go-nocgo dart-sdk uv bun actionlint
# conda-forge's Dart lacks this file, without which `dart analyze` crashes.
[[ -f conda/version ]] || conda/bin/dart --version | cut -d' ' -f4 >conda/version
[[ -d node ]] || npm install --prefix node pnpm@10 yarn@1
[[ -d yarn ]] || npm install --prefix yarn @yarnpkg/cli-dist@4
[[ -d poetry ]] || { python3 -m venv poetry && poetry/bin/pip install poetry check-jsonschema; }
[[ -d wheels ]] || poetry/bin/pip download --dest wheels pytest

exec unshare --net bash -c 'ip link set lo up && exec "$@"' - \
    python3 -B -m unittest discover --verbose --start-directory "$suite" "$@"
