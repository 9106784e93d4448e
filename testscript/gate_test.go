//go:build unix

package testscript

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func buildGate(t *testing.T) string {
	t.Helper()
	const source = "../cmd/floorgate"
	// go test caches a result until a file that the test itself looked at changes.
	err := filepath.WalkDir(source, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	gate := filepath.Join(t.TempDir(), "floorgate")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", gate, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return gate
}

func TestReferenceGate(t *testing.T) {
	gate, contracts := buildGate(t), load(t)
	for _, harness := range probe.Harnesses() {
		runner := runnerFor(t, probe.Gate(gate))
		runner.Harness = harness
		spoken := slices.DeleteFunc(slices.Clone(contracts), func(c Contract) bool {
			return len(c.harnesses) > 0 && !slices.Contains(c.harnesses, harness)
		})
		for _, f := range mustRun(t, runner, spoken...) {
			t.Run(string(harness)+"/"+f.ID, func(t *testing.T) {
				if f.Status == verify.NotChecked {
					t.Skip(f.Detail)
				} else if f.Status != verify.Pass {
					t.Error(f.Detail)
				}
			})
		}
	}
}

func TestTheGateMayHaveAnyFileName(t *testing.T) {
	built := buildGate(t)
	gate := filepath.Join(filepath.Dir(built), "guard-v2")
	if err := os.Rename(built, gate); err != nil {
		t.Fatal(err)
	}
	for _, f := range mustRun(t, runnerFor(t, probe.Gate(gate)), load(t)...) {
		if f.Status == verify.Fail {
			t.Errorf("%s: %s", f.ID, f.Detail)
		}
	}
}

// Each of these gates is the reference gate with one fault, which the named contract must find.
func TestOneFaultIsFound(t *testing.T) {
	prelude := "gate=" + probe.Quote(buildGate(t)) + `; record=$HOME/.local/state/floorgate/receipts.jsonl; payload=$(cat); words=$*
judge() { printf %s "$payload" | "$gate" $words; }
`
	contracts := load(t)
	for name, fault := range map[string]string{
		"pass-is-silent":                   `judge && echo '{}'`,
		"deny-is-exit-2":                   `judge || { echo refused; exit 2; }`,
		"deny-reaches-copilot":             `judge >/dev/null`,
		"deny-names-the-rule":              `judge 2>/dev/null || { echo refused >&2; exit 2; }`,
		"tools-monitor":                    `case $payload in *Monitor*) ;; *) judge;; esac`,
		"payload-empty":                    `[ -z "$payload" ] || judge`,
		"payload-exact-keys":               `payload=$(printf %s "$payload" | sed s/Command/command/); judge`,
		"escalate-in-other-modes":          `payload=$(printf %s "$payload" | sed s/someFutureMode/default/); judge`,
		"receipts-one-per-candidate":       `judge >/dev/null 2>&1; judge`,
		"receipts-are-private":             `trap 'chmod 644 "$record"' EXIT; judge`,
		"receipts-hold-no-text":            `trap 'printf "%s\n" "$payload" >> "$record"' EXIT; judge`,
		"receipts-no-folder":               `mkdir -p "$XDG_STATE_HOME/floorgate" || exit 2; judge`,
		"floor-in-every-mode":              `case $payload in *bypassPermissions*) ;; *) judge;; esac`,
		"floor-under-any-variable":         `[ "$FLOORGATE_DISABLE" ] || judge`,
		"floor-with-lenient-configuration": `grep -qs observe "$HOME/.config/floorgate/policy.toml" || judge`,
	} {
		c := contracts[slices.IndexFunc(contracts, func(c Contract) bool { return c.Name == name })]
		for script, want := range map[string]verify.Status{"judge": verify.Pass, fault: verify.Fail} {
			if f := mustRun(t, runnerFor(t, fakeGate(t, prelude+script)), c)[0]; f.Status != want {
				t.Errorf("%s with %q: got %q, want %q\n%s", name, script, f.Status, want, f.Detail)
			}
		}
	}
}
