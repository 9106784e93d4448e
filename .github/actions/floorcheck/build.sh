# Builds floorcheck from the action's own revision into the folder that the one argument names. Any Go from 1.21 on
# fetches the release that go.mod asks for, so this sets up no Go, and later steps keep their own.
set -euo pipefail
source=$(cd "$(dirname "$0")/../../.." && pwd)

unset GOROOT GOOS GOARCH
export GOTOOLCHAIN=auto CGO_ENABLED=0 GOWORK=off GOFLAGS='-trimpath -buildvcs=false'
# A runner may keep its Go in the tool cache alone.
for go in "$(command -v go || true)" "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin/go; do
	if [ -x "$go" ] && (cd "$source" && "$go" list -m >/dev/null); then
		exec "$go" build -C "$source" -o "$1/" ./cmd/floorcheck
	fi
done
echo "::error::floorcheck is built from source, and needs Go 1.21 or later: run actions/setup-go before it"
exit 2
