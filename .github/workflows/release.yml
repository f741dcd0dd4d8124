name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  notices:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: release/notices.py >THIRD-PARTY-NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: notices
          path: THIRD-PARTY-NOTICES.txt

  archive:
    needs: notices
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs the glibc that it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/hangar${{ contains(matrix.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: notices
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "wasm32-unknown-unknown,$TARGET"
      - run: cargo build --release --locked --package hangar --target "$TARGET"
      - name: Check that the tag is this version's
        run: test "$("$BINARY" --version)" = "hangar ${GITHUB_REF_NAME#v}"
      - run: release/package.sh "$BINARY" "$TARGET" THIRD-PARTY-NOTICES.txt dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: [test, archive]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Push the image, with the archives' binaries in place of its build stage
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for pair in amd64:x86_64 arm64:aarch64; do
            built=$RUNNER_TEMP/${pair%:*} name=hangar-${pair#*:}-unknown-linux-gnu
            mkdir -p "$built"/{state,installed/bin,installed/share/doc/hangar}
            tar -C "$built" -xzf "dist/$name.tar.gz"
            mv "$built/$name/hangar" "$built/installed/bin"
            mv "$built/$name"/{LICENSE,THIRD-PARTY-NOTICES.txt} "$built/installed/share/doc/hangar"
            docker buildx build --platform "linux/${pair%:*}" --build-context "build=$built" --tag "$image-${pair%:*}" --push .
          done
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
          digest=$(docker buildx imagetools inspect "$image" --format '{{json .Manifest}}' | jq --raw-output .digest)
          echo "IMAGE=$image@$digest" >>"$GITHUB_ENV"
      - run: release/assemble.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" "$IMAGE"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
