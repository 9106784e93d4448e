package main

import (
	"os"
	"strings"
	"testing"
)

// The identity that users pin is derived from the workflow's path, so the two must not drift apart.
func TestTheDocsPinTheWorkflowsIdentity(t *testing.T) {
	const path = ".github/workflows/release.yml"
	workflow, docs := string(must(os.ReadFile("../../"+path))), string(must(os.ReadFile("../../docs/releases.md")))
	for _, pin := range []string{"/" + path + "@refs/tags/$", "--certificate-oidc-issuer https://token.actions.githubusercontent.com"} {
		if !strings.Contains(workflow, pin) || !strings.Contains(docs, pin) {
			t.Errorf("the workflow and the docs do not both pin %q", pin)
		}
	}
}
