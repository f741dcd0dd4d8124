#!/usr/bin/env bash
# Completes a folder of archives: an installer and a compose file for this release, and checksums.
set -euo pipefail
[[ $# == 3 ]] || { echo "usage: $0 FOLDER DOWNLOAD_URL IMAGE" >&2 && exit 2; }
url=$2 image=$3
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$1"

sed "s|^release=''\$|release='$url'|" "$source/release/install.sh" >install.sh
grep -qF "release='$url'" install.sh

# The server's `build` and the lines below it give way to the image.
awk -v image="$image" '
    /^    build:$/ { print "    image: " image; is_skipping = 1; next }
    is_skipping && /^      / { next }
    { is_skipping = 0; print }
' "$source/compose.yaml" >compose.yaml
grep -qF "image: $image" compose.yaml

rm -f SHA256SUMS
sums=$(shasum -a 256 -- *)
echo "$sums" >SHA256SUMS
