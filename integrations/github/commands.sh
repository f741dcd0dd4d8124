#!/usr/bin/env bash
# The GitHub Action's work: runs each of INPUT_COMMANDS, and exits with the highest of their codes.
set -uo pipefail

folder=$(cd -- "$INPUT_PATH" && pwd) || exit 2
summary=(--summary "$GITHUB_STEP_SUMMARY")

upgrade() {
    local report code=0
    report=$("$INPUT_BINARY" run "${summary[@]}" --json "--isolation=$INPUT_ISOLATION" \
        ${INPUT_TO:+"--to=$INPUT_TO"} -- "$folder" "$INPUT_PACKAGE") || code=$?
    # Inside a string, a quote has a backslash before it, so a log cannot pass for a field.
    for field in outcome verified branch; do
        if [[ $report =~ [{,]\"$field\":(\"([^\"]*)\"|(true|false)) ]]; then
            echo "$field=${BASH_REMATCH[2]}${BASH_REMATCH[3]}" | tee -a "$GITHUB_OUTPUT"
        fi
    done
    return "$code"
}

worst=0
read -ra commands <<<"$INPUT_COMMANDS"
for command in "${commands[@]}"; do
    case $command in
    secrets) "$INPUT_BINARY" secrets "${summary[@]}" "$folder" ;;
    audit) "$INPUT_BINARY" audit "${summary[@]}" "--severity=$INPUT_SEVERITY" "$folder" ;;
    md-check) "$INPUT_BINARY" md check "${summary[@]}" "$folder" ;;
    check) "$INPUT_BINARY" check "${summary[@]}" "--isolation=$INPUT_ISOLATION" "$folder" ;;
    run) upgrade ;;
    *) echo "error: \`$command\` is none of secrets, audit, md-check, check and run" >&2 && (exit 2) ;;
    esac
    code=$?
    worst=$((code > worst ? code : worst))
done
exit "$worst"
