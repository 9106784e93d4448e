package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The identity that users pin is derived from the workflow's path, so the two must not drift apart.
func TestTheDocsPinTheWorkflowsIdentity(t *testing.T) {
	const path = ".github/workflows/release.yml"
	must(os.Stat("../../" + path))
	workflow, docs := string(must(os.ReadFile("../steps"))), string(must(os.ReadFile("../../docs/releases.md")))
	for _, pin := range []string{"/" + path + "@refs/tags/$", "--certificate-oidc-issuer https://token.actions.githubusercontent.com"} {
		if !strings.Contains(workflow, pin) || !strings.Contains(docs, pin) {
			t.Errorf("the workflow and the docs do not both pin %q", pin)
		}
	}
}

func TestWorkflowsPinTheirActionsAndCallStepsThatExist(t *testing.T) {
	steps, paths := string(must(os.ReadFile("../steps"))), must(filepath.Glob("../../.github/workflows/*.yml"))
	if len(paths) == 0 {
		t.Fatal("no workflow was found")
	}
	pinned := regexp.MustCompile(`@[0-9a-f]{40} # v`)
	for _, path := range paths {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			if strings.Contains(line, "uses:") && !pinned.MatchString(line) {
				t.Errorf("%s: not pinned by commit: %s", path, line)
			}
			if _, call, ok := strings.Cut(line, ".ci/steps "); ok && !strings.Contains(steps, "\nstep_"+strings.Fields(call)[0]+"()") {
				t.Errorf("%s: no such step: %s", path, line)
			}
		}
	}
}
