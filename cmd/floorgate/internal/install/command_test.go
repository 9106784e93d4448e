//go:build unix

package install

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

const awkward = "it's $HOME ${PWD} \"é\" `a` * ! \\"

func TestTheCountSurvivesDamage(t *testing.T) {
	s := newScratch(t, agents.Codex)
	s.write(CounterPath(s.Root), "\uFEFF1 2026-02-01T00:00:00Z codex\r\n\n1 2026-01-01T00:00:00Z codex\n2 codex\n1 2026-")
	got, err := FailOpens(s.Root)
	if s.must(err); got[agents.Codex].Count != 2 || got[agents.Codex].Last.Month() != 2 || got[""].Count != 2 {
		t.Errorf("got %+v", got)
	}
}

// A command reads back as it was written, and holds nothing that an agent would take for a variable.
func FuzzCommand(f *testing.F) {
	f.Add("/"+awkward, awkward, true)
	f.Add("/floorgate", "", false)
	f.Add("/renamed", "", false)
	variable := regexp.MustCompile(`\$(\w|\{\w+(\}|:-))`)
	f.Fuzz(func(t *testing.T, program, arg string, closed bool) {
		recognise(program, nil, arg)
		if !strings.HasPrefix(program, "/") || !utf8.ValidString(program+arg) || strings.ContainsFunc(program+arg, unicode.IsControl) {
			return // an install refuses these
		}
		want := Hook{Program: program, Args: []string{"--harness", "codex", arg}, FailClosed: closed}
		command := Hook{Program: program, Args: []string{arg}, FailClosed: closed}.command(agents.Codex, quote(program+"/"+agents.FallbackName))
		got, ok := recognise(command, nil, "")
		if diff := cmp.Diff(want, got.Hook); diff != "" || !ok || !got.onlyRunsTheGate() || !got.braced || strings.Contains(command, "/*") || strings.Contains(command, "*/") || variable.MatchString(command) {
			t.Errorf("%s (-want +got):\n%s", command, diff)
		}
	})
}
