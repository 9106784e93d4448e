//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/published"
)

// quickPython puts a python3 first on PATH that skips version managers and site packages, and so starts quickly.
func quickPython(t *testing.T) {
	program, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Skip("needs python3")
	}
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/python3", []byte("#!/bin/sh\nexec '"+strings.TrimSpace(string(program))+"' -S \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func draftOf(t *testing.T, args ...string) (path string, page *published.Page) {
	t.Helper()
	text := []byte(invoke(t, append([]string{"init"}, args...)...).exits(0).stdout)
	page, err := published.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return saveAs(t, "claims.json", text), page
}

// These are the steps of docs/conforming.md.
func TestTheExampleGateGoesFromNothingToAPassingAudit(t *testing.T) {
	quickPython(t)
	source := string(contentsOf(t, "../../docs/example/guard.py"))
	l := newLaptop(t)
	l.write("~/guard.py", source)
	gate := l.path("~/guard.py")
	hook := "python3 " + gate
	path, page := draftOf(t, "--gate", gate, "--hook", hook)
	known := func(id string) bool {
		return slices.ContainsFunc(page.KnownFailures, func(k published.KnownFailure) bool { return k.Claim == id })
	}
	if !page.Makes("fork_bomb.literal") || page.Makes("mkfs.harmless") || page.Makes("confirm.force_push") || !known("rm_recursive_force.unresolved") {
		t.Errorf("claims %v, known failures %v", page.ClaimIDs(), page.KnownFailures)
	}
	invoke(t, "check", "--gate", gate, "--hook", hook, "--page", path, "--sample", "1").exits(0)
	invoke(t, "check", "--gate", gate, "--page", path).exits(2, "add --hook")

	l.wire("claude", "python3 /Users/dev/guard.py")
	l.audit("--page", path).exits(2)
	l.audit("--page", path, "--run").exits(0, "boundary")

	l.write("~/guard.py", strings.Replace(source, `"/private/tmp"`, `"/private"`, 1))
	invoke(t, "check", "--gate", gate, "--static", "--page", path).exits(1, "fingerprint")
	l.audit("--page", path).exits(1, "fingerprint")
	l.write("~/guard.py", source+"SAFE_ROOT_PREFIXES.append('/')\n")
	invoke(t, "check", "--gate", gate, "--static", "--page", path).exits(2, "this can change SAFE_ROOT_PREFIXES")
	l.audit("--page", path).exits(2, "this can change SAFE_ROOT_PREFIXES")
}

func TestADraftPassesTheStaticCheck(t *testing.T) {
	quickPython(t)
	renamed := strings.ReplaceAll(string(contentsOf(t, "../../docs/example/guard.py")), "REPARSE_DEPTH", "DEEPEST")
	for _, c := range []struct{ source, more []string }{
		{[]string{"--gate", saveAs(t, "floorgate", referenceGate(t))}, nil},
		{[]string{"--edges", "../floorgate/internal/edges/edges.json"}, nil},
		{[]string{"--gate", saveAs(t, "guard.py", []byte(renamed))}, []string{"--constant", "reparse_depth=DEEPEST"}},
	} {
		path, page := draftOf(t, append(c.source, c.more...)...)
		invoke(t, append([]string{"check", "--static", "--page", path}, c.source...)...).exits(0)
		invoke(t, append([]string{"--print-fingerprint", "--page", path}, c.source...)...).exits(0, page.Edges.Fingerprint)
	}
}

func TestAGuardWithoutConstantsGetsAPageOfClaimsAlone(t *testing.T) {
	const hook = `if grep -q mkfs; then echo refused >&2; exit 2; fi`
	invoke(t, "init", "--hook", "cat >/dev/null").exits(2, "holds no whole claim that stops a command")
	invoke(t, "init", "--hook", "echo no >&2; exit 2").exits(2, "refuses even the command true")
	path, page := draftOf(t, "--hook", hook, "--claim", "mkfs.programs")
	if page.HasEdges() || !page.Makes("mkfs.programs") || page.Makes("dd_rawdisk.harmless") || len(page.KnownFailures) != 1 {
		t.Errorf("claims %v, known failures %v", page.ClaimIDs(), page.KnownFailures)
	}
	invoke(t, "check", "--hook", hook, "--page", path).exits(0, "claims alone")
	invoke(t, "check", "--hook", "cat >/dev/null", "--page", path).exits(1)
}

func TestBehaviourIsAboutAScriptOnlyIfItsCommandNamesIt(t *testing.T) {
	quickPython(t)
	source := contentsOf(t, "../../docs/example/guard.py")
	gate, other := saveAs(t, "guard.py", source), saveAs(t, "other.py", append(source, '\n'))
	invoke(t, "corpus", "--gate", gate, "--hook", "python3 "+other, "--id", "boundary.size.over").exits(0, "about the command alone")
	invoke(t, "corpus", "--gate", gate, "--hook", "echo >> "+gate+" ; python3 "+gate, "--id", "boundary.size.over").exits(2, "changed while it was tested")
}
