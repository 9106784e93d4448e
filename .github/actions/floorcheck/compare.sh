# Compares the gate with the one in the base of a change, and exits as "floorcheck diff" does. The first argument is the
# floorcheck program, and the others go to it. The report has keys and counts only, since a job's log may be public.
set -euo pipefail
floorcheck=$1
shift
report=$INPUT_REPORT_DIR/diff

# stop CODE TEXT ends without a comparison. The text is ours, never an input.
stop() {
	echo "floorcheck: $2"
	printf '\n# floorcheck diff: not made\n\n%s\n' "$2" >>"$GITHUB_STEP_SUMMARY"
	exit "$1"
}

base=${INPUT_BASE:-}
if [ "$base" = none ] || [ -z "$base${EVENT_BASE:-}" ]; then exit 0; fi
top=$(git rev-parse --show-toplevel) || stop 2 'The working folder is no git checkout, so it has no base. Set the input base to none.'
if [ -z "$base" ]; then
	base=$EVENT_BASE
	# A pull request is checked out as a merge, whose first parent can be newer than the base that the event names.
	if [ "${GITHUB_EVENT_NAME:-}" = pull_request ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ]; then
		base=$(git cat-file commit HEAD | awk '$1 == "parent" && !seen++ { print $2 }')
	fi
fi
if ! commit=$(git rev-parse --quiet --verify --end-of-options "$base^{commit}"); then
	depth=()
	if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
	git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} -- origin "$base" ||
		stop 2 'The base could not be fetched. Check out with fetch-depth: 2, or keep the credentials.'
	commit=$(git rev-parse --verify 'FETCH_HEAD^{commit}')
fi

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -r -f -- "$work"' EXIT
GIT_INDEX_FILE=$work/index git -C "$top" read-tree "$commit"
GIT_INDEX_FILE=$work/index git -C "$top" checkout-index --all --prefix="$work/base/"
old=$work/base/$(git rev-parse --show-prefix)
gate=${INPUT_GATE:-} page=${INPUT_PAGE:-}
gate=${gate#"$PWD"/} page=${page#"$PWD"/}

flags=(--no-values "--harness=$INPUT_HARNESS" ${INPUT_HOOK:+"--hook=$INPUT_HOOK"})
if [ -n "$page" ] && [ -f "$old$page" ]; then
	flags+=("--page=$page" "--old-page=$old$page")
elif [ -n "$page" ] && git ls-files --error-unmatch -- "$page" >/dev/null 2>&1; then
	stop 0 'This change adds the page, so the base promised nothing.'
elif [ -n "$page" ]; then
	flags+=("--page=$page")
fi
# A change that deletes a rule may delete its vectors too.
if [ -n "${BASE_VECTORS:-}" ]; then flags+=("--vectors=$old$BASE_VECTORS"); fi

if [ -n "${INPUT_BUILD:-}" ]; then
	(cd "$old" && bash -ec "$INPUT_BUILD") || stop 2 'The input build failed in the base.'
fi
if [ -n "$gate" ] && [ ! -f "$old$gate" ]; then
	git ls-files --error-unmatch -- "$gate" >/dev/null 2>&1 ||
		stop 2 'The base holds no gate. Give the command that builds it as the input build, or set the input base to none.'
	# Only an edit of the page lets a change get by without a comparison, as it would get by with a loosening.
	if [ -n "$page" ] && [ -f "$old$page" ] && [ "$("$floorcheck" canon "$page")" = "$("$floorcheck" canon "$old$page")" ]; then
		stop 2 'The base has the page, and no gate at this path. A change that moves the gate has to edit the page.'
	fi
	stop 0 'This change adds the gate, so there is nothing to compare it with.'
fi

mkdir -p -- "$INPUT_REPORT_DIR"
rm -f -- "$report.md" # an earlier run's summary must not stand in for this one
for extension in json xml md html sarif; do
	flags+=("--output=$report.$extension")
done
code=0
"$floorcheck" diff "${flags[@]}" "$@" -- "$old$gate" "${gate:-.}" 2>&1 || code=$?
[ -f "$report.md" ] || stop 2 'The comparison could not be made, and the log says why. The input base, set to none, leaves it out.'
cat -- "$report.md" >>"$GITHUB_STEP_SUMMARY"
exit "$code"
