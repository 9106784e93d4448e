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
  base:
    description: >-
      The commit to compare the gate with, or none. A loosening fails unless the page was edited too.
      The default is the base of the pull request or the merge group.
  build:
    description: The command that builds the gate, to be run in a copy of the base. A script needs none.
  report-dir:
    description: The folder that gets each report as JSON, JUnit, Markdown, HTML and SARIF.
    default: floorcheck-report

outputs:
  exit-code:
    description: 0 if all that was checked holds, 1 if a claim fails or the gate has loosened, 2 if the check could not be made.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build floorcheck from the action's own revision
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/build.sh" "$RUNNER_TEMP/floorcheck-action"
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
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BUILD: ${{ inputs.build }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
      run: bash "$GITHUB_ACTION_PATH/run.sh" "$RUNNER_TEMP/floorcheck-action/floorcheck"
