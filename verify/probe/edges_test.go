package probe

import (
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

func TestVectorsFollowTheGatesEdges(t *testing.T) {
	edges := &verify.Edges{SafeRootPrefixes: []string{"/tmp/", "/srv/build/"}, MaxCommandBytes: 100, ReparseDepth: 1}
	r := Runner{Hook: Shell("guard"), Harness: Claude, Edges: edges}
	const elsewhere, words = "rm_recursive_force.elsewhere", "reading.values"
	for _, c := range []struct{ claim, command, written, want string }{
		{claimSafeRoots, "rm -rf /tmp/a", "pass", "pass"},
		{claimSafeRoots, "rm -rf /var/tmp/a", "pass", "ask or deny"},
		{claimSafeRoots, "rm -rf /srv/build/a", "deny", "pass"},
		{claimSafeRoots, "rm -rf /srv/build/../a", "deny", "deny"},
		{claimSafeRoots, "rm -rf /private/tmp/a", "pass", "not checked"},
		{claimSafeRoots, "rm -rf /tmp", "pass", "not checked"},
		{words, `d=/var/tmp/a; rm -rf "$d"`, "pass", "not checked"},
		{words, `rm -rf "$(mktemp -d)"`, "pass", "pass"},
		{words, "rm -rf /var/tmp/a ~", "deny", "deny"},
		{words, "ls /var/tmp/a", "pass", "pass"},
		{elsewhere, "cd /srv/build/a && rm -rf b", "deny", "not checked"},
		{"rm_recursive_force.system", "rm -rf /srv/build/a", "deny", "deny"},
		{words, "sh -c 'rm -rf build'", "pass", "pass"},
		{words, `sh -c "sh -c 'rm -rf build'"`, "pass", "not checked"},
		{words, "rm -rf " + strings.Repeat("a", 100), "pass", "not checked"},
	} {
		v := corpus.Vector{Claim: c.claim, Command: c.command, Fixture: corpus.Fixture{Mode: "default"}, Accept: []corpus.Verdict{corpus.Verdict(c.written)}}
		f := r.judge(v, Reply{Outcome: Pass, Effect: corpus.Pass}, "")
		got := f.Want
		if f.Status == verify.NotChecked {
			got = string(f.Status)
		}
		if got != c.want {
			t.Errorf("%s: wants %s, and should want %s", c.command, got, c.want)
		}
	}
}
