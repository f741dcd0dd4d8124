#!/usr/bin/env bash
# Prints a cache key that changes with any of Hangar's source.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

key=$(find Cargo.* cli crates frontend migrations scanner server -type f | LC_ALL=C sort |
    git hash-object --stdin-paths | git hash-object --stdin)
echo "key=$key"
