# An example for .github/workflows/. It takes Hangar's source from the repository that the
# variable HANGAR_REPOSITORY names, as OWNER/NAME.
name: Hangar

on:
  pull_request:
  workflow_dispatch:
    inputs:
      package:
        description: A package to try upgrading
        required: true

permissions:
  contents: read

jobs:
  hangar:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.HANGAR_REPOSITORY }}
          path: hangar
          persist-credentials: false
      - id: hangar
        uses: ./hangar
        with:
          path: project
          commands: ${{ inputs.package && 'run' || 'secrets audit md-check check' }}
          package: ${{ inputs.package }}
      - if: steps.hangar.outputs.branch != ''
        working-directory: project
        env:
          BRANCH: ${{ steps.hangar.outputs.branch }}
        run: git format-patch -1 "$BRANCH" --output ../upgrade.patch
      - if: steps.hangar.outputs.branch != ''
        uses: actions/upload-artifact@v4
        with:
          name: upgrade
          path: upgrade.patch
