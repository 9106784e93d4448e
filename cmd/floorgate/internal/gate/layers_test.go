package gate_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
	"github.com/floorcheck/floorcheck/corpus"
)

// layered puts the layers above a gate's floor, under the given policy.
func layered(g *gate.Gate, p policy.Policy) *gate.Gate {
	own := policy.Own{Binary: g.Home + "/tools/floorgate", Files: []string{"/srv/gate/policy.toml"}}
	g.Layers = &gate.Layers{
		Policy: func() gateconfig.Loaded { return gateconfig.Loaded{Policy: p, State: gateconfig.Unsigned} },
		Own:    func() policy.Own { return own },
		Getenv: func(name string) string { return map[string]string{"CODEX_HOME": "/srv/codex"}[name] },
		Now:    time.Now, Confirmations: confirm.Store{},
	}
	return g
}

// isAbove reports whether a vector tests a layer above the floor.
func isAbove(v corpus.Vector) bool {
	layer, _, _ := strings.Cut(v.Claim, ".")
	return layer == "policy" || layer == "confirm" || layer == "layers"
}

var sendsToTheUser = regexp.MustCompile(`(?i)(ask|tell) the user|the user's consent`)

// The floor's vectors hold as well, so the layers stop nothing that the floor promises to pass.
func TestVectorsHoldUnderTheDefaultLayers(t *testing.T) {
	t.Parallel()
	for _, v := range must(corpus.Load()) {
		g, req := prepare(realEdges(), v)
		d := layered(g, policy.Policy{}).Decide(req)
		if fault(v, d) != "" {
			t.Errorf("%s: %.300q: %s\n%s", v.ID, v.Command, fault(v, d), d.Message())
		} else if showsAMark(d.Message()) && !showsAMark(v.Command) {
			t.Errorf("%s: the message shows a mark\n%q", v.ID, d.Message())
		}
		for _, advice := range d.Advice() {
			if !sendsToTheUser.MatchString(advice) {
				t.Errorf("%s: the advice %q does not send the agent to the user", v.ID, advice)
			}
		}
	}
}

func TestLayersLeaveAgentsToWork(t *testing.T) {
	commands, n := traffic(t, "agent-claude-code.jsonl", "agent-openhands.jsonl"), 0
	for _, r := range commands {
		g, req := r.prepare()
		if d := layered(g, policy.Policy{}).Decide(req); d.Verdict != ruling.Pass {
			n++
			t.Logf("%v %.200q: %s: %s", d.Verdict, r.Command, d.Rulings[0].Rule, d.Rulings[0].Why)
		}
	}
	t.Logf("%d of %d commands are stopped", n, len(commands))
	if n == 0 || n*1000 > 6*len(commands) {
		t.Errorf("the default layers stop %d of %d commands, want some and at most 6 in 1,000", n, len(commands))
	}
}
