name: floorcheck
description: Check a coding agent's gate against its published claims, and fail the job if one does not hold.

inputs:
  gate:
    description: A gate binary or script that carries its edges. It gets the whole of floorcheck check.
  hook:
    description: The command that starts a script gate. Without gate, any hook command, which gets the corpus and the contracts.
  page:
    description: The claims page to check against. The default is floorgate's.
  harness:
    description: The agent to play. One of claude, codex, gemini, cursor and copilot.
    default: claude
  derived:
    description: How many meaning-preserving rewrites of the corpus to run as well.
    default: "0"
  baseline:
    description: An earlier corpus.json. A verdict that has loosened since then fails the job.
  report-dir:
    description: The folder that gets each report as JSON, JUnit, Markdown and HTML.
    default: floorcheck-report

outputs:
  exit-code:
    description: 0 if all that was checked holds, 1 if a claim fails, 2 if the check could not be made.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false
    - name: Build floorcheck from the action's own revision
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH/../../.." -trimpath -buildvcs=false -o "$RUNNER_TEMP/floorcheck-action/" ./cmd/floorcheck
    # Inputs reach the shell only as variables, never as part of a script.
    - name: Run floorcheck
      id: check
      shell: bash
      env:
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_HOOK: ${{ inputs.hook }}
        INPUT_PAGE: ${{ inputs.page }}
        INPUT_HARNESS: ${{ inputs.harness }}
        INPUT_DERIVED: ${{ inputs.derived }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
      run: bash "$GITHUB_ACTION_PATH/run.sh" "$RUNNER_TEMP/floorcheck-action/floorcheck"
