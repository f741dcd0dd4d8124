name: Hangar
description: Check a checkout for secrets, advisories, wrong instructions and a broken build, or try an upgrade
branding:
  icon: package
  color: blue

inputs:
  commands:
    description: Any of `secrets`, `audit`, `md-check`, `check` and `run`, parted by spaces. All are run, even after one has failed
    default: secrets audit md-check
  path:
    description: The project's folder
    default: .
  severity:
    description: For `audit`, the least severity that fails
    default: high
  package:
    description: For `run`, the package to upgrade
    default: ""
  to:
    description: For `run`, a version or `latest`. By default the fix for the worst advisory, or else the latest
    default: ""
  isolation:
    description: For `run` and `check`, `local`, `hardened` or `container`
    default: container
  binary:
    description: A `hangar` to use. Without one it is built from this action's own source, and cached
    default: ""

outputs:
  outcome:
    description: That of `run`, which is `proposed`, `failed` or `no-changes`
    value: ${{ steps.commands.outputs.outcome }}
  verified:
    description: Whether tests existed, and passed with the upgrade
    value: ${{ steps.commands.outputs.verified }}
  branch:
    description: The branch that `run` left in the checkout. Nothing is pushed
    value: ${{ steps.commands.outputs.branch }}

runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/source-key.sh" >>"$GITHUB_OUTPUT"'
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/hangar
        key: hangar-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        rustup target add wasm32-unknown-unknown
        cargo install --locked --path cli --root "$RUNNER_TEMP/hangar" --target-dir "$RUNNER_TEMP/hangar-target"
    - id: commands
      shell: bash
      # As variables, so that no input is read as part of a script.
      env:
        INPUT_BINARY: ${{ inputs.binary || format('{0}/hangar/bin/hangar', runner.temp) }}
        INPUT_COMMANDS: ${{ inputs.commands }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SEVERITY: ${{ inputs.severity }}
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_TO: ${{ inputs.to }}
        INPUT_ISOLATION: ${{ inputs.isolation }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/commands.sh"'
