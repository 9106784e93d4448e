// Package gate decides a tool call: it runs the layers in order, takes the strictest verdict, and turns a
// question that nobody can be asked into a refusal.
package gate

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A Gate holds what a decision depends on besides the request.
type Gate struct {
	Edges *edges.Edges
	// Vocabulary is called only if there are rulings, so an ordinary command does not pay for decoding it.
	Vocabulary func() *edges.Vocabulary
	Filesystem locate.Filesystem
	Home       string
	TempDir    string
	Layers     *Layers // if nil, only the floor is applied
}

// A Decision is the answer to one request.
type Decision struct {
	Verdict   ruling.Verdict
	Escalated bool // a question became a refusal
	// Rulings are the reasons for the verdict, strictest first. There are none for an ordinary command.
	Rulings []ruling.Ruling
	Effects *effect.Effects  // nil unless a shell command was read
	Policy  gateconfig.State // empty unless the policy was read

	canAsk       bool
	confirmation string // what the message says about floorgate confirm, or about what to do where that cannot help
}

// A toolCall is a request with what has been worked out about it.
type toolCall struct {
	harness.Request
	command read.Command // without effects unless the tool is a shell
	locator *locate.Locator
}

// Decide judges a request. It reads the filesystem and writes nothing.
func (g *Gate) Decide(req harness.Request) Decision {
	c := g.read(req)
	d := Decision{canAsk: req.CanAsk, Effects: c.command.Effects}
	if d.Effects != nil {
		c.locator.Deduct(d.Effects.Work)
		d.Rulings = floor.Judge(d.Effects, g.Edges, c.locator)
	}
	g.applyVocabulary(d.Rulings)
	if worst, _ := ruling.Strictest(d.Rulings); worst.Verdict != ruling.Deny && g.Layers != nil && req.Tool != harness.Other {
		above, state := g.judgeAboveFloor(g.withGitAliases(c))
		g.applyVocabulary(above)
		d.Rulings, d.Policy = append(d.Rulings, above...), state
	}
	d.canAsk = d.canAsk && !d.hasTooManyQuestions()
	return d.concluded()
}

// read works out the effects of a shell command, and sets up the locator that the rules share.
func (g *Gate) read(req harness.Request) toolCall {
	roots := locate.Roots{Home: g.Home, Project: req.Project, Start: req.Start, Dir: req.Dir, Others: req.Others, DirIsVouchedFor: req.DirIsVouchedFor}
	c := toolCall{Request: req, locator: locate.New(g.Filesystem, g.Edges, roots)}
	setting := g.setting(req)
	setting.ReadFiles = c.locator.FileReader()
	setting.Folders = c.locator
	switch req.Tool {
	case harness.Shell:
		setting.TopLevel = c.locator.TopLevel
		c.command = read.Bash(req.Command, setting)
	case harness.PowerShell:
		c.command = read.PowerShell(req.Command, setting)
	}
	if c.command.Effects != nil {
		c.locator.AddWorktrees(c.command.Effects.NewWorktrees)
	}
	for effects := c.command.Effects; effects != nil; effects = effects.InScripts {
		effects.Deletes = append(effects.Deletes, c.locator.Origins(effects.Deletes)...)
	}
	return c
}

func (g *Gate) setting(req harness.Request) read.Setting {
	return read.Setting{Edges: g.Edges, Dir: req.Dir, Home: g.Home, TempDir: g.TempDir, Examined: examined, MayBePowerShell: req.MayBePowerShell}
}

// Read returns a shell command as the tripwire sees it, and judges nothing.
func (g *Gate) Read(req harness.Request) tripwire.Call {
	return g.forTripwire(g.withGitAliases(g.read(req)))
}

func (g *Gate) forTripwire(c toolCall) tripwire.Call {
	return tripwire.Call{
		Command: c.Command, PowerShell: c.Tool == harness.PowerShell, Dir: c.Dir, Home: g.Home, Effects: c.command.Effects, Edges: g.Edges,
		TempDir: g.TempDir,
		Brought: func(deletes []effect.Delete) []string { return c.locator.Brought(deletes, c.command.OtherMoves()) },
	}
}

// concluded orders the rulings and takes the verdict from them.
func (d Decision) concluded() Decision {
	slices.SortStableFunc(d.Rulings, func(a, b ruling.Ruling) int { return int(b.Verdict) - int(a.Verdict) })
	if d.Verdict, d.Escalated = ruling.Pass, false; len(d.Rulings) > 0 {
		d.Verdict, d.Escalated = d.outcome(d.Rulings[0])
	}
	return d
}

// outcome returns a ruling's verdict for this caller: a question becomes a refusal if nobody can be asked.
func (d Decision) outcome(r ruling.Ruling) (v ruling.Verdict, escalated bool) {
	if r.Verdict == ruling.Ask && !d.canAsk {
		return ruling.Deny, true
	}
	return r.Verdict, false
}

// applyVocabulary replaces each ruling's verdict with its [allowedVerdict].
func (g *Gate) applyVocabulary(rulings []ruling.Ruling) {
	if len(rulings) == 0 {
		return
	}
	vocabulary := g.Vocabulary()
	for i, r := range rulings {
		rulings[i].Verdict = allowedVerdict(r, vocabulary)
	}
}

// allowedVerdict returns the verdict that vocabulary.json allows for a ruling. A refusal by the floor becomes a
// question unless its shape is listed as a hard block, and a question becomes a refusal unless its class is listed. The
// file therefore controls the gate, and a checker that reads it out of the binary learns what the binary does.
func allowedVerdict(r ruling.Ruling, v *edges.Vocabulary) ruling.Verdict {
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
