# The last step of action.yml. The one argument is the floorcheck program.
set -euo pipefail
floorcheck=$1
worst=0

finish() {
	echo "exit-code=$1" >>"$GITHUB_OUTPUT"
	exit "$1"
}

# note CODE keeps the worst exit code. A failed claim outranks a check that could not be made.
note() {
	if [ "$1" = 1 ]; then
		worst=1
	elif [ "$1" != 0 ] && [ "$worst" = 0 ]; then
		worst=2
	fi
}

# report COMMAND FLAG... runs one command.
report() {
	local base=$INPUT_REPORT_DIR/$1 code=0 extension outputs=()
	for extension in json xml md html sarif; do
		outputs+=("--output=$base.$extension")
	done
	if [ "$1" = check ]; then outputs+=("--output=$base.intoto.json"); fi
	rm -f -- "$base.md" # an earlier run's summary must not stand in for this one
	"$floorcheck" "$@" "${shared[@]}" "${outputs[@]}" 2>&1 || code=$?
	if [ -f "$base.md" ]; then
		cat -- "$base.md" >>"$GITHUB_STEP_SUMMARY"
	fi
	note "$code"
}

# A page may promise verdicts alone. Any other reason for which the contracts cannot be listed is left for their run to report.
page_has_no_contract() {
	local answer
	! answer=$("$floorcheck" contracts --print ${INPUT_PAGE:+"--page=$INPUT_PAGE"} 2>&1) &&
		[[ $answer == *': no contract tests a claim of this page' ]]
}

case ${INPUT_GATE:+gate}${INPUT_HOOK:+hook} in
gate) shared=("--gate=$INPUT_GATE") ;;
hook) shared=("--hook=$INPUT_HOOK") ;;
gatehook) shared=("--gate=$INPUT_GATE" "--hook=$INPUT_HOOK") ;;
*)
	echo "::error::floorcheck needs the input gate, the input hook, or both"
	finish 2
	;;
esac
shared+=("--harness=$INPUT_HARNESS" ${INPUT_PAGE:+"--page=$INPUT_PAGE"})
mkdir -p -- "$INPUT_REPORT_DIR"

# A report quotes the hook, whose words must not be taken for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
if [ -n "$INPUT_GATE" ]; then
	report check
elif page_has_no_contract; then
	echo 'No contract tests a claim of this page, so no contract was run.' | tee -a "$GITHUB_STEP_SUMMARY"
else
	report contracts
fi
if [ -z "$INPUT_GATE" ] || [ -n "$INPUT_BASELINE" ] || [ "${INPUT_DERIVED:-0}" != 0 ]; then
	report corpus "--derived=${INPUT_DERIVED:-0}" ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"}
fi
bash "$(dirname "$0")/compare.sh" "$floorcheck" || note $?
echo "::$token::"
finish "$worst"
