// Package gate decides a tool call: it runs the layers in order, takes the strictest verdict, and turns a
// question that nobody can be asked into a refusal.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
)

// A Gate holds what a decision depends on besides the request.
type Gate struct {
	Edges *edges.Edges
	// Vocabulary is called only for a command that holds a candidate.
	Vocabulary func() (*edges.Vocabulary, error)
	Filesystem locate.Filesystem
	Home       string
	TempDir    string
}

// A Decision is the answer to one request.
type Decision struct {
	Verdict   ruling.Verdict
	Escalated bool // a question became a refusal
	// Rulings are the grounds, strictest first. There are none for an ordinary command.
	Rulings  []ruling.Ruling
	Analysis *shell.Analysis // nil unless a shell command was read
}

// Decide judges a request. It reads the filesystem and writes nothing.
func (g *Gate) Decide(req harness.Request) Decision {
	var d Decision
	if req.Tool == harness.Shell {
		d.Analysis = g.analyze(req)
		locator := locate.New(g.Filesystem, g.Edges, locate.Roots{Home: g.Home, Project: req.Project, Start: req.Start})
		d.Rulings = floor.Judge(req.Command, d.Analysis, g.Edges, locator)
	}
	if len(d.Rulings) == 0 {
		d.Verdict = ruling.Pass
		return d
	}
	vocabulary, err := g.Vocabulary()
	if err != nil {
		return Failure(err)
	}
	for i, r := range d.Rulings {
		d.Rulings[i].Verdict = tiered(r, vocabulary)
	}
	slices.SortStableFunc(d.Rulings, func(a, b ruling.Ruling) int { return int(b.Verdict) - int(a.Verdict) })
	if d.Verdict = d.Rulings[0].Verdict; d.Verdict == ruling.Ask && !req.CanAsk {
		d.Verdict, d.Escalated = ruling.Deny, true
	}
	return d
}

func (g *Gate) analyze(req harness.Request) *shell.Analysis {
	return shell.Analyze(req.Command, shell.Setting{
		Edges: g.Edges, Dir: absolute(req.Dir), Home: absolute(g.Home), TempDir: absolute(g.TempDir),
		Candidate: func(text string) bool { return floor.Candidate(g.Edges, text) != "" },
	})
}

func absolute(path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	return ""
}

// tiered holds a ruling to the tiers and classes that the gate publishes, so that the vocabulary in the
// binary is what the binary does: only a hard block refuses, and only a listed question is asked.
func tiered(r ruling.Ruling, v *edges.Vocabulary) ruling.Verdict {
	blocks := v.HasTier(r.Rule, edges.HardBlock, edges.HardBlockProtected, edges.HardBlockUnconditional)
	asks := v.HasClass(string(r.Class)) && (r.Class != ruling.Unresolved || v.HasTier(r.Rule, edges.QuestionUnresolved))
	switch {
	case r.Verdict == ruling.Deny && r.Layer == ruling.Floor && !blocks:
		return ruling.Ask
	case r.Verdict == ruling.Ask && !asks:
		return ruling.Deny
	}
	return r.Verdict
}

// Failure is the decision when the gate cannot judge a call: it refuses, and names the cause.
func Failure(cause error) Decision {
	return Decision{Verdict: ruling.Deny, Rulings: []ruling.Ruling{{
		Layer: ruling.Floor, Rule: ruling.GateError, Verdict: ruling.Deny, Confidence: ruling.CandidateError,
		Why: cause.Error(), Instead: "The call was not judged, so it is refused. If this repeats, tell the user.",
	}}}
}

// maxReasons bounds the rulings that one message spells out.
const maxReasons = 4

// Message tells the agent the rule, the resolved target and what to do instead. It is empty for a pass.
func (d Decision) Message() string {
	var lines, advice []string
	for _, r := range d.Rulings {
		if r.Verdict == ruling.Pass || len(lines) == maxReasons {
			break
		}
		action := "refused"
		if d.Verdict == ruling.Ask {
			action = "questioned"
		}
		if line := fmt.Sprintf("floorgate: %s by %s: %s.", action, r.Rule, r.Why); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		if !slices.Contains(advice, r.Instead) {
			advice = append(advice, r.Instead)
		}
	}
	if d.Escalated {
		lines = append(lines, "This is a question for the user, but nobody can be asked here, so it is refused.")
	}
	return strings.Join(append(lines, advice...), "\n")
}
