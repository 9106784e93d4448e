//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// runRecipe runs a script of docs/fleets.md, with the laptop's disk in place of this machine's.
func (l *laptop) runRecipe(index int) string {
	l.t.Helper()
	self, err := os.Executable()
	l.must(err)
	script := regexp.MustCompile("(?s)#!/bin/sh\n.*?\n```").FindAllString(string(contentsOf(l.t, "../../docs/fleets.md")), -1)[index]
	if strings.Count(script, "floorcheck audit --root / ")+strings.Count(script, "floorcheck collect --root / ") != 1 {
		l.t.Fatalf("this script would read the real disk:\n%s", script)
	}
	moved := strings.NewReplacer("```", "", "/usr/local/bin/floorcheck", `"$SELF"`, "--root / ", `--root "$ROOT" `, "/var/db/", "$ROOT/var/db/")
	cmd := exec.Command("sh", "-c", moved.Replace(script))
	cmd.Env = []string{"PATH=/usr/bin:/bin", "BE_FLOORCHECK=1", "BUILT_WITH=" + gates, "SELF=" + self, "ROOT=" + l.root}
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestTheRecipesForDeviceManagement(t *testing.T) {
	l := newLaptop(t)
	attribute := func(want string) {
		t.Helper()
		if got := l.runRecipe(0); got != "<result>"+want+"</result>\n" {
			t.Errorf("got %q, want %s:\n%s", got, want, invoke(t, "audit", "--root", l.root).stdout)
		}
	}
	attribute("not settled")
	l.write("~/.claude.json", `{"projects": {"/Users/dev/app": {}}}`)
	l.write("./.claude/settings.json", `{"disableAllHooks": true}`)
	attribute("NOT PROTECTED")

	install := exec.Command(l.path(laptopGate), "install", "--managed", "--root", l.root, "--system", "darwin")
	install.Env = []string{}
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	attribute("protected")

	digest, _, _ := strings.Cut(l.runRecipe(1), " ")
	packs, _ := filepath.Glob(l.root + "/var/db/floorcheck/*.tar.gz")
	invoke(t, append([]string{"audit"}, packs...)...).exits(0, "sha256:"+digest)
}
