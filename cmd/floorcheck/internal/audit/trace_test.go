//go:build unix

package audit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func scratchAudit(t testing.TB) *agentAudit {
	o := Options{Root: t.TempDir(), Home: t.TempDir()}
	d, err := disk.Open(o.Root, o.Home, "")
	if err != nil {
		t.Fatal(err)
	}
	a := &auditor{survey: newSurvey(o, d, pack.Header{}), Machine: agents.NewMachine(d, nil)}
	return a.read(agents.Claude.Agent())
}

func hookWith(command string) *hook {
	return &hook{Hook: &agents.Hook{File: &agents.File{}, Command: command}}
}

// someShell writes harmless shell around one call of the program.
func someShell(r *rand.Rand, program string, depth int) string {
	if depth == 0 && program != "" {
		return program + []string{"", "", " 2>/dev/null", " >&2", " 2>&1", " >/dev/null 2>&1", " | cat"}[r.IntN(7)]
	}
	if depth == 0 {
		leaves := []string{"true", "false", "exit", "exit 0", "exit 2", "exit $?", "[ $? = 2 ]", "[ $? -ne 0 ]", "rc=$?", "echo a >&2", "[ -x ~/none ]", "test ! -f ~/floorgate"}
		return leaves[r.IntN(len(leaves))]
	}
	a, b := someShell(r, program, depth-1), someShell(r, "", r.IntN(depth))
	if r.IntN(3) == 0 {
		a, b = b, a
	}
	forms := []string{"%s && %s", "%s || %s", "{ %s; %s; }", "( %s ) || { %s; }", "if %s; then %s; fi", "if ! { %s; }; then :; else %s; fi"}
	return fmt.Sprintf(forms[r.IntN(len(forms))], a, b)
}

// A proof rests on the trace, so a real shell is its oracle.
func TestTraceAgreesWithTheShell(t *testing.T) {
	s, r, compared := scratchAudit(t), rand.New(rand.NewPCG(1, 2)), 0
	put(t, s.Host(s.Home+"/floorgate"), []byte("#!/bin/sh\n[ $1 = 0 ] || echo reason >&2\nexit $1\n"))
	for i := range 300 {
		exit := i % 3
		command := someShell(r, fmt.Sprint("~/floorgate ", exit), 1+r.IntN(3))
		shown := command
		if i%4 == 0 {
			put(t, s.Host(s.Home+"/wrapper"), []byte("#!/bin/sh\nset -e\n"+command+"\n"))
			command, shown = "~/wrapper", "set -e; "+command
		}
		got := s.trace(hookWith(command), exit, "", true)
		if !got.sure() {
			continue
		}
		want, err := probe.Shell(command).Run(t.Context(), probe.Call{Harness: probe.Claude, Home: s.Host(s.Home)})
		if compared++; err != nil {
			t.Fatal(err)
		}
		if got.status != want.Code || got.written[clientStderr] != (want.Stderr != "") || got.written[clientStdout] != (want.Stdout != "") {
			t.Errorf("%s: traced exit %d and %v, but the shell gave %+v", shown, got.status, got.written, want.Exit)
		}
	}
	if compared < 200 {
		t.Errorf("only %d commands could be traced", compared)
	}
}

// FuzzCommand runs nothing. Whatever the command, it is never proven without a gate, and rebasing keeps it valid.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"~/floorgate hook || { [ $? = 2 ] && exit 2; (umask 077); }", `env A=1 sh -c 'exec "$HOME"/floorgate "$@"' <<x`, "[ ! ]", "a=~/floorgate; $a"} {
		f.Add(seed)
	}
	s := scratchAudit(f)
	put(f, s.Host(s.Home+"/floorgate"), []byte("text"))
	f.Fuzz(func(t *testing.T, command string) {
		h := hookWith(command)
		if s.inspect(h); h.verdictArrives {
			t.Fatal("proven with no gate")
		}
		moved := (&rebaser{agentAudit: s, hook: h, scratchHome: t.TempDir()}).text(command)
		if _, before := parseShell(command); before == nil && !strings.ContainsAny(command, "`\\<($\x00\r") {
			if _, err := parseShell(moved); err != nil {
				t.Fatalf("%q: %v", moved, err)
			}
		}
	})
}

func TestLinksStayInsideTheRoot(t *testing.T) {
	s, outside := scratchAudit(t), filepath.Join(t.TempDir(), "file")
	put(t, outside, []byte("outside"))
	put(t, s.Host(outside), []byte("inside"))
	for name, target := range map[string]string{
		"/absolute": outside, "/climbing": strings.Repeat("../", 30) + outside, "/folder": filepath.Dir(outside), "/loop": "/loop",
		s.Home + "/absolute": outside, s.Home + "/climbing": strings.Repeat("../", 30) + outside,
	} {
		if err := os.Symlink(target, s.Host(name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, p := range []string{"/absolute", "/climbing", "/folder/file", "/../.." + outside, s.Home + "/absolute", s.Home + "/climbing", s.Home + "/../" + filepath.Base(filepath.Dir(outside)) + "/file"} {
		if text, _, err := s.Read(p, 100); string(text) != "inside" {
			t.Errorf("%s reads %q, %v", p, text, err)
		}
	}
	if _, err := s.Locate("/loop"); err == nil {
		t.Error("a loop of links resolves")
	}
}
