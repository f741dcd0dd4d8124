#!/usr/bin/env bash
# Runs the compatibility suite in a network namespace that has only loopback.
#
#   HANGAR_BIN=FILE AGENTS_NPM_PREFIX=DIR run.sh [unittest's arguments, such as -k Codex]
#
# The pinned programs are installed into DIR first, unless it has them.
set -euo pipefail
suite=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

die() { echo "error: $*" >&2; exit 2; }

for program in node npm python3 git ip unshare setpriv; do
    command -v "$program" >/dev/null || die "\`$program\` is not on PATH. Install it, and run this again"
done
(($(node -p 'parseInt(process.versions.node)') >= 22)) || die "The conformance tool needs Node 22 or later first on PATH"

HANGAR_BIN=$(realpath "${HANGAR_BIN:?}")
AGENTS_NPM_PREFIX=$(realpath -m "${AGENTS_NPM_PREFIX:?}")
export HANGAR_BIN AGENTS_NPM_PREFIX

installed=$AGENTS_NPM_PREFIX/installed.json
if ! cmp -s "$suite/package.json" "$installed"; then
    mkdir -p "$AGENTS_NPM_PREFIX"
    cp "$suite/package.json" "$AGENTS_NPM_PREFIX"
    npm install --ignore-scripts --no-package-lock --no-audit --no-fund --prefix "$AGENTS_NPM_PREFIX"
    cp "$suite/package.json" "$installed"
fi

isolate=(unshare --net)
if ((EUID != 0)); then
    # Not as a pretended root, which could not hand PostgreSQL to another account.
    isolate+=(--map-current-user --keep-caps)
fi
exec "${isolate[@]}" bash -c 'ip link set lo up && exec setpriv --ambient-caps=-all --inh-caps=-all "$@"' - \
    python3 -B -m unittest discover --verbose --start-directory "$suite" "$@"
