package gate_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
	"github.com/floorcheck/floorcheck/corpus"
)

// One entry in the edges makes a program that deletes known to both readers, the candidate scan and every layer.
func TestANewDeleterIsOneEntry(t *testing.T) {
	const list = `"deleters": [`
	e := edges.Parse([]byte(strings.Replace(string(must(os.ReadFile(edgesFile))), list, list+`{"programs": ["zap"]},`, 1)))
	for _, c := range []struct {
		tool, command, rule string
		want                ruling.Verdict
	}{
		{"Bash", "zap build", string(edges.RecursiveDelete), ruling.Pass},
		{"Bash", "sudo sh -c 'zap ~/Documents'", string(edges.RecursiveDelete), ruling.Deny},
		{"Bash", "zap build )", string(edges.RecursiveDelete), ruling.Deny},
		{"Bash", "tool zap /usr", string(edges.RecursiveDelete), ruling.Ask},
		{"PowerShell", "zap /usr", string(edges.RecursiveDelete), ruling.Deny},
		{"Bash", "zap .git", gateconfig.GitFolderDelete, ruling.Ask},
		{"Bash", "zap .claude/settings.json", policy.ConfigWrite, ruling.Ask},
	} {
		g, req := prepare(e, corpus.Vector{Tool: c.tool, Command: c.command, Fixture: standard()})
		d := layered(g, policy.Policy{}).Decide(req)
		if d.Verdict != c.want || !slices.ContainsFunc(d.Rulings, func(r ruling.Ruling) bool { return r.Rule == c.rule && r.Verdict == c.want }) {
			t.Errorf("%s: got %v, want %v by %s", c.command, d.Rulings, c.want, c.rule)
		}
	}
	g, req := prepare(e, corpus.Vector{Tool: "Bash", Command: "zap build", Fixture: standard()})
	if plan := tripwire.PlanOf(g.Read(req)); len(plan.Targets) != 1 || plan.Targets[0].Path != req.Project+"/build" {
		t.Errorf("the tripwire found the targets %v", plan.Targets)
	}
}
