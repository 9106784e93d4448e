package audit

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// This file decides what --run may start, and stands a pack's record in for a run.

// onCollectorsWord ends each statement that rests on a pack's record of a run.
const onCollectorsWord = ", on the collector's word"

// mayStartHooks is false for a pack, for a project that the one who audits did not choose, and for another user of
// the live machine, whose hooks would get the auditor's privileges.
func (a *auditor) mayStartHooks() bool {
	return a.options.Run && !a.IsReplay() && a.chosen && !a.isAnotherUser()
}

func (a *auditor) isAnotherUser() bool {
	you := a.options.You
	if you == nil {
		return a.IsThisMachine() && a.options.Home == ""
	}
	home, err := a.Locate(a.Home)
	if err != nil || !a.user.isYou {
		return true
	}
	owner := disk.OwnerOf(home.Info)
	return you.User == 0 && owner != nil && owner.User != 0 // as under sudo, which may keep HOME
}

// howToRun says how a hook comes to be run.
func (a *auditor) howToRun() string {
	switch {
	case a.header.Collector != nil && !a.user.isYou:
		return "Audit or collect with --run as that user."
	case !a.chosen:
		return "Audit that project with --project and --run."
	}
	return "Audit or collect again with --run."
}

// mayStartGate also allows a binary from a pack, one that only root can have put there, and one whose bytes are known.
// A script is started as its hook starts it, so it counts as a hook.
func (a *auditor) mayStartGate(w *wiredProgram, p *program) bool {
	if !a.options.Run || w.runsElsewhere {
		return false
	}
	if a.mayStartHooks() || p.gate.Script {
		return a.mayStartHooks()
	}
	return a.IsReplay() || w.builtWithUs || disk.RootOnly(p.place.Info) && a.For("/", "").Exposure(p.place) == nil
}

// keyOf names a hook. In a project that was not chosen, a hook that is just as it is outside goes by that one's name.
func (s *agentAudit) keyOf(h *hook) pack.HookKey {
	key := pack.HookKey{Home: s.Home, Project: s.Project, Agent: string(s.Agent.Name), Place: h.Place}
	if s.outside != nil && !s.all.chosen && maps.Equal(s.Env, s.outside.Env) && !dependsOnProject(h) &&
		slices.ContainsFunc(s.outside.candidates, func(o *hook) bool { return o.Place == h.Place && o.Command == h.Command }) {
		key.Project = ""
	}
	return key
}

// recorded returns the pack's record of a run, if that was against the page in hand.
func (v *survey) recorded() pack.Run {
	if run := v.header.Run; run != nil && run.Page == v.options.gates.pageDigest(v.options.PageFile.Bytes) {
		return *run
	}
	return pack.Run{}
}

// answers returns a hook's answers to the canaries, or nil if it has not been run and may not be.
func (s *agentAudit) answers(ctx context.Context, h *hook) (found agents.Notes, collected bool, err error) {
	key := s.keyOf(h)
	for i, runs := range [][]pack.HookRun{s.all.ran.Hooks, s.all.recorded().Hooks} {
		if at := slices.IndexFunc(runs, func(r pack.HookRun) bool { return r.HookKey == key }); at >= 0 {
			h.blocksAll = h.blocksAll || runs[at].BlocksAll
			return notesOf(runs[at].Findings), i == 1, nil
		}
	}
	if !s.all.mayStartHooks() {
		return nil, false, nil
	}
	// A run looks at each word of the command, and a word may be a secret.
	recording := s.Disk
	s.Disk = recording.Aside()
	found, err = s.sendCanaries(ctx, h)
	s.Disk = recording
	s.all.ran.Hooks = append(s.all.ran.Hooks, pack.HookRun{HookKey: key, Findings: findingsOf(found), BlocksAll: h.blocksAll})
	return found, false, err
}

// notesOf undoes findingsOf for canaries, of which none is merely unchecked.
func notesOf(findings []verify.Finding) (notes agents.Notes) {
	for _, f := range findings {
		level := map[verify.Status]agents.Level{verify.Pass: agents.OK, verify.NotChecked: agents.Inconclusive, verify.Fail: agents.Failed}[f.Status]
		if level == agents.OK && f.Warning {
			level = agents.Warning
		}
		notes.Add(level, f.ID, f.Subject, f.Detail, f.Fix)
	}
	return notes
}

// testGate holds a gate to its page if it may be run here, and else takes the pack's record of that.
func (a *auditor) testGate(ctx context.Context, w *wiredProgram, p *program, harness probe.Harness) error {
	switch runs := a.recorded().Gates; {
	case p == nil || p.gate == nil || p.place.Original != "" || w.pageResult != nil:
	case a.mayStartGate(w, p):
		return a.holdToPage(ctx, w, p, harness)
	default:
		if i := slices.IndexFunc(runs, func(r pack.GateRun) bool { return r.Digest == p.digest }); i >= 0 {
			w.pageResult = resultOf(runs[i], w.subject)
		}
	}
	return nil
}

// maxKeptFailures bounds what the run of a broken gate adds to a pack or to the report of a fleet.
const maxKeptFailures = 50

func summarise(digest string, r verify.Result) pack.GateRun {
	failures := slices.DeleteFunc(slices.Clone(r.Findings), func(f verify.Finding) bool { return f.Status != verify.Fail || f.Known })
	for i := range failures {
		failures[i].Reproduce = "" // it holds the hook's arguments
	}
	return pack.GateRun{Digest: digest, Summary: r.Summary, Incomplete: r.Incomplete || r.Sample || r.Status == verify.NotChecked,
		Passed: verify.Count(r.Findings).Passed, Failures: slices.Clone(failures[:min(len(failures), maxKeptFailures)])}
}

// conclusion is a run's result, with one finding for all its passes.
func conclusion(run pack.GateRun, subject string) verify.Result {
	findings := slices.Clone(run.Failures)
	if run.Passed > 0 {
		findings = append(findings, verify.Finding{ID: "run", Status: verify.Pass, Detail: fmt.Sprintf("Tests passed: %d.", run.Passed)})
	}
	if run.Incomplete {
		return verify.Unfinished(verify.Behaviour, subject, run.Summary, findings)
	}
	return verify.Conclude(verify.Behaviour, subject, run.Summary, findings)
}

func resultOf(run pack.GateRun, subject string) *verify.Result {
	result := asCollectorsWord(conclusion(run, subject))
	return &result
}

func asCollectorsWord(r verify.Result) verify.Result {
	r.Summary = "on the collector's word: " + r.Summary
	r.Findings = append(slices.Clip(r.Findings), verify.Finding{ID: report.CollectorsWord, Status: verify.NotChecked,
		Detail: "This run took place on the audited machine, and the pack only records it. It is the word of whoever made the pack."})
	return r
}

// runsHere reports whether this machine can start a gate.
func runsHere(gate *verify.Gate) bool { return hasSliceFor(gate, runtime.GOOS, runtime.GOARCH) }
