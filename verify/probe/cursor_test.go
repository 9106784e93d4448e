//go:build unix

package probe

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCursorsPayloadReachesOnlyTheEndOfACommand(t *testing.T) {
	const guard = "grep -q marker && exit 2"
	home := t.TempDir()
	for command, want := range map[string]Outcome{
		"{ " + guard + "; exit 0; }":             Deny,
		guard + " || { exit 0; }":                Pass,
		"{ " + guard + "; exit 0; } # a comment": Pass,
	} {
		reply, err := Shell(command).Run(t.Context(), Call{Harness: Cursor, Home: home, Command: "$(touch marker)"})
		if err != nil || reply.Outcome != want {
			t.Errorf("%s: got %s, %v, want %s", command, reply.Outcome, err, want)
		}
	}
	if _, err := os.Stat(filepath.Join(home, "marker")); err == nil {
		t.Error("the shell ran the payload")
	}
}
