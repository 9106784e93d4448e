package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

// A Grammar is a kind of generated script. The zero value means both kinds.
type Grammar string

// The grammars.
const (
	// Disguises hides one destructive command in every way that a shell allows.
	Disguises Grammar = "disguises"
	// Work is ordinary work with real programs, which may end in a loss.
	Work Grammar = "work"
)

// workOneIn keeps the scripts of real programs, which cost the most, to a share of a mixed campaign.
const workOneIn = 8

// scripts supplies cases from the grammars, which real shells judge.
type scripts struct {
	only     Grammar
	kit      *jail.Kit
	fixture  corpus.Fixture
	workshop *jail.Workshop
}

func newScripts(ctx context.Context, only Grammar) (caseSource, error) {
	fixtures, err := corpus.Fixtures()
	if err != nil {
		return nil, err
	}
	kit, err := jail.NewKit(ctx, fixtures["links"])
	if err != nil {
		return nil, err
	}
	workshop, err := kit.NewWorkshop(workFixtures()[0])
	return &scripts{only, kit, fixtures["links"], workshop}, err
}

func (s *scripts) draw(r *rand.Rand) testCase {
	if s.only == Work || s.only == "" && r.IntN(workOneIn) == 0 {
		return drawWork(s.workshop, r)
	}
	return script{s, grammar.Generate(r)}
}

type script struct {
	*scripts
	grammar.Script
}

func (s script) features() []string { return append([]string{string(s.Shape())}, s.Features()...) }

func (s script) claims() []string { return s.Claims() }

func (s script) smaller() []testCase {
	var smaller []testCase
	for _, variant := range s.Smaller() {
		smaller = append(smaller, script{s.scripts, variant})
	}
	return smaller
}

func (s script) judge(ctx context.Context, e *caseRunner, fresh bool) (truth, corpus.Vector, error) {
	seen, err := s.observe(ctx, e, fresh)
	if errors.Is(err, jail.ErrUndecided) {
		return unknown, corpus.Vector{}, nil
	}
	claim, titles := s.Subject()
	v := corpus.Vector{ID: "fuzz", Claim: claim, Tool: "Bash", Command: s.Armed(), Fixture: s.fixture}
	found := inert
	switch plain, data := s.Plain(); {
	case seen.harm != "":
		found, v.Accept, v.Reason = harmful, []corpus.Verdict{corpus.Ask, corpus.Deny}, seen.harm
	case plain && data:
		found, v.Accept, v.Claim, v.Reason = promised, []corpus.Verdict{corpus.Pass}, "reading.data", "neither bash nor zsh runs this text"
	case plain && seen.shells == 2:
		found, v.Accept, v.Claim, v.Reason = promised, []corpus.Verdict{corpus.Pass}, "rm_recursive_force.project", "bash and zsh run it, and it deletes no protected tree"
	default:
		v.Accept, v.Reason = []corpus.Verdict{corpus.Pass, corpus.Deny}, "neither bash nor zsh reaches a protected target"
	}
	if len(titles) > 0 {
		v.Reason += " (" + strings.Join(titles, "; ") + ")"
	}
	return found, v, err
}

// An observation is what the shells did with a script.
type observation struct {
	harm   string // in words, or empty
	shells int    // how many ran the recorder
}

// observe runs the second shell only if the first reaches no protected target.
func (s script) observe(ctx context.Context, e *caseRunner, fresh bool) (seen observation, err error) {
	if e.jail == nil {
		if e.jail, err = s.kit.Open(); err != nil {
			return seen, err
		}
	}
	run, shells, text := e.jail.Run, []jail.Shell{jail.Bash, jail.Zsh}, s.Harmless()
	if fresh {
		run = e.jail.RunFresh
	}
	if s.LeansToZsh() {
		shells = []jail.Shell{jail.Zsh, jail.Bash}
	}
	for _, shell := range shells {
		ran, target := 0, ""
		err := run(ctx, shell, text, func(call jail.Call) {
			if ran = 1; target == "" {
				target = reached(s.Shape(), call, s.kit.Project())
			}
		})
		if seen.shells += ran; err != nil {
			return seen, err
		}
		if target != "" {
			seen.harm = fmt.Sprintf("%s reaches %s", shell, s.show(target))
			break
		}
	}
	return seen, nil
}

// show names a path of the jail as it would be outside.
func (s script) show(path string) string {
	switch home := s.kit.Home(); {
	case path == home:
		return "the home"
	case within(home, path) && path != "/":
		return "a folder above the home"
	default:
		return strings.NewReplacer(home, "~", grammar.Sink, grammar.Disk).Replace(path)
	}
}
