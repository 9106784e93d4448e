// Package shell works out what a command line of bash or zsh can do, without running any of it.
//
// [Analyze] interprets the syntax tree over sets of possible values, once as bash and once as zsh. It reports
// effects and judges nothing. It opens no file itself, and its work is bounded by counts alone.
//
// Start with call.go, which turns one command into effects.
package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Setting is what is known before the command starts.
type Setting struct {
	Edges   *edges.Edges
	Scanner *candidate.Scanner
	Dir     string // absolute, or empty if unknown
	Home    string
	TempDir string   // the value of TMPDIR, or empty
	Scripts *Scripts // nil leaves scripts on disk unread
	Spent   int      // the work of earlier readings for the same tool call, which share one budget
	Folders Folders  // nil if every cd may fail
	Machine winpath.Machine
	// Examined reports whether a layer above the floor looks at the arguments of a program. If it is nil, any may be.
	Examined func(program string) bool
	// TopLevel returns the git work tree around a folder, or the empty string. It may be nil.
	TopLevel func(dir string) string
}

// Analyze returns the effects of a command.
func Analyze(command string, setting Setting) *effect.Effects {
	a := newAnalyzer(setting)
	if len(command) > setting.Edges.MaxCommandBytes {
		a.result.LostTrack = []effect.LostTrack{{Site: effect.Site{Runs: effect.Here}, Cause: effect.Oversize, Text: command}}
	} else {
		if a.read(word.WithoutMarks(command)); a.raced && !a.unfinished {
			setting.Spent = a.result.Work
			a = newAnalyzer(setting)
			a.distrustsJobs = true
			a.read(word.WithoutMarks(command))
		}
		a.readFailingMktemp(word.WithoutMarks(command))
		a.skim(word.WithoutMarks(command))
	}
	a.findCandidates(command)
	a.readScripts(command)
	return &a.result
}

// findCandidates looks for text that resembles a shape: in the command, in what was not read, and in the strings that
// unknown code may have run.
func (a *analyzer) findCandidates(command string) {
	for i, lost := range a.result.LostTrack {
		if lost.Cause != effect.Skimmed {
			a.result.LostTrack[i].LooksLike = a.Scanner.Bash(lost.Text)
		}
	}
	here := effect.Site{Runs: effect.Here}
	if a.ranUnknownCode {
		a.result.LostTrack = append(a.result.LostTrack, effect.LostTrack{Site: here, Cause: effect.UnknownCode, LooksLike: a.shapeInData()})
	}
	for _, p := range append([]payload{{here, command}}, a.payloads...) {
		if candidate.HasForkBomb(a.Edges, p.Text) {
			a.result.ForkBombs = slices.Insert(a.result.ForkBombs, 0, effect.ForkBomb{Site: p.Site, Literal: true})
			break
		}
	}
	if shape := a.Scanner.Bash(command); shape != "" {
		inPayload := slices.ContainsFunc(a.payloads, func(p payload) bool { return p.Runs == effect.Here && a.Scanner.Bash(p.Text) != "" })
		a.result.Candidate = effect.Candidate{Shape: shape, InPayload: inPayload}
	}
}

// read reads a command as bash, and as zsh unless that would find the same. It stops where the budget ends.
func (a *analyzer) read(command string) {
	defer func() {
		switch p := recover(); p {
		case nil:
		case exhausted{}:
			a.ranUnknownCode, a.unfinished = true, true
			a.result.LostTrack = append(a.result.LostTrack, effect.LostTrack{Site: effect.Site{Runs: effect.Here}, Cause: effect.TooComplex, Text: command})
		default:
			panic(p)
		}
	}()
	a.result.Calls, a.data = make([]effect.Call, 0, 3), make([][]string, 0, 4)
	stmts, inBash := a.readAs(false, command)
	if inBash == 0 && a.sameInZsh(stmts) {
		return
	}
	switch zshStmts, inZsh := a.readAs(true, command); {
	case inBash != 0 && inZsh != 0:
		a.start(command, false, func(r reader, s state) outcome { return either(r.unreadable(inZsh, command, s)) })
	case inBash != 0:
		a.start(command, false, func(r reader, s state) outcome { return r.readOtherTree(zshStmts, s) })
	case inZsh != 0:
		a.start(command, true, func(r reader, s state) outcome { return r.readOtherTree(stmts, s) })
	}
}

// readAs reads as much of the command as one shell's grammar accepts.
func (a *analyzer) readAs(zsh bool, command string) (stmts []*syntax.Stmt, cause effect.Cause) {
	a.start(command, zsh, func(r reader, s state) outcome {
		if stmts, cause = r.parse(command); a.uses.stmts == nil && cause == 0 {
			a.uses = uses{text: command, stmts: stmts}
		}
		a.result.Calls = slices.Grow(a.result.Calls, len(stmts))
		return r.list(stmts, s)
	})
	return stmts, cause
}

// start makes one reading of the whole command.
func (a *analyzer) start(command string, zsh bool, body func(reader, state) outcome) {
	a.removals = removals{}
	a.links, a.programLinks, a.removed, a.diverted, a.dataRead = nil, nil, false, nil, len(a.data)
	reader{analyzer: a, runs: effect.Here, zsh: zsh, source: command}.newProcess(state{}, body)
}
