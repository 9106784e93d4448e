#!/bin/bash -eu
# Build every native fuzz target for libFuzzer. Two packages may use one name, so the path is part of it.
built=0
module=$(go list -m)
targets=$(.ci/fuzz --list)
while read -r package target; do
	path=${package#"$module"/}
	name=${path//\//_}_$target
	if compile_native_go_fuzzer_v2 "$package" "$target" "$name" </dev/null && [ -s "$OUT/$name" ]; then
		built=$((built + 1))
	else
		echo "::warning::$package $target does not build for libFuzzer; .ci/fuzz still runs it"
	fi
done <<<"$targets"
[ "$built" -gt 0 ]
