#!/bin/sh
# Installs or upgrades Hangar from a release, on Linux, macOS, or Windows in Git Bash.
#
#   HANGAR_INSTALL_DIR   where `hangar` goes: by default where it is now, or else ~/.local/bin
#   HANGAR_RELEASE_URL   the folder that holds the release's files: by default this script's own
set -eu

# Filled in when a release is put together.
release=''

fail() {
    printf 'error: %s\nhint: %s\n' "$1" "$2" >&2
    exit 1
}

find_target() {
    case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "No release is built for $(uname -m)" 'Build Hangar from its source' ;;
    esac
    case $(uname -s) in
    Linux) target=$processor-unknown-linux-gnu program=hangar ;;
    Darwin) target=$processor-apple-darwin program=hangar ;;
    MINGW* | MSYS*) target=$processor-pc-windows-msvc program=hangar.exe ;;
    *) fail "No release is built for $(uname -s)" 'Build Hangar from its source' ;;
    esac
}

download() {
    curl --fail --location --proto-redir =https --show-error "$2" --output "$work/$1" "$release/$1" ||
        fail "$release/$1 could not be downloaded" 'Check the address and the network. Nothing was changed'
}

verify() {
    expected=$(awk -v name="$1" '$2 == name { print $1 }' "$work/SHA256SUMS")
    if command -v sha256sum >/dev/null; then
        actual=$(sha256sum <"$work/$1")
    else
        actual=$(shasum -a 256 <"$work/$1")
    fi
    [ "${actual%% *}" = "$expected" ] ||
        fail "$1 does not match its checksum" 'Try again, or report it. Nothing was changed'
}

# Hooks and the service name the program by its path, so an upgrade goes where it is.
find_folder() {
    folder=${HANGAR_INSTALL_DIR:-}
    if [ -z "$folder" ] && present=$(command -v hangar) && "$present" --help 2>/dev/null | grep -q 'catalog of every project'; then
        folder=$(dirname "$present")
    fi
    folder=${folder:-$HOME/.local/bin}
    { mkdir -p "$folder" && [ -w "$folder" ]; } ||
        fail "$folder cannot be written to" 'Name another folder in HANGAR_INSTALL_DIR'
}

main() {
    release=${HANGAR_RELEASE_URL:-$release}
    [ -n "$release" ] || fail 'This copy of the installer names no release' 'Set HANGAR_RELEASE_URL'
    find_target
    find_folder
    # Beside its place, so that the last step is a rename. /tmp may also forbid running programs.
    work=$(mktemp -d "$folder/.hangar-install.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM

    download SHA256SUMS --silent
    download "hangar-$target.tar.gz" --progress-bar
    verify "hangar-$target.tar.gz"
    (cd "$work" && tar -xzof "hangar-$target.tar.gz")
    new=$work/hangar-$target/$program
    version=$("$new" --version) ||
        fail 'The program does not run on this system' 'On Linux it needs glibc 2.35. Or build Hangar from its source'

    if cmp -s "$new" "$folder/$program"; then
        echo "$version is already in $folder."
    elif [ -e "$folder/$program" ]; then
        # Windows lets a running program be renamed, but not replaced.
        mv -f "$folder/$program" "$folder/$program.previous"
        mv "$new" "$folder/$program"
        echo "Upgraded to $version in $folder. The one before is $program.previous."
        echo "To restart with it: \`hangar up\` or, on a machine that has joined, \`hangar service install\`."
    else
        mv "$new" "$folder/$program"
        echo "Installed $version in $folder. Start with: hangar up ~/code"
    fi
    case :$PATH: in
    *:"$folder":*) ;;
    *) echo "Add $folder to your PATH." ;;
    esac
}

# Last, so that a download which was cut off runs nothing.
main
