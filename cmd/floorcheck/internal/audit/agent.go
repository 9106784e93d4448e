package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// An agentAudit is the audit of one agent.
type agentAudit struct {
	*agents.Settings
	all *auditor
	// outside is the same agent's audit outside any project, if this one is of a project that was found.
	outside  *agentAudit
	projects projectFindings
	// candidates are the hooks that the audit is about.
	candidates []*hook
	// policyFaults fail the agent, though its floor stands.
	policyFaults agents.Notes
}

// A hook is one of an agent's hooks, with what the audit has learned of it.
type hook struct {
	*agents.Hook
	// program is nil if the command does not show what it starts.
	program *program
	wired   *wiredProgram
	// verdictArrives says that the command around the gate is proved to hand its verdict on.
	verdictArrives bool
	// blocksAll says that it refuses ordinary commands too, so that no other hook makes up for it.
	blocksAll bool
	// evidence says what shows that the agent hears the hook, and policy in what state the gate finds its policy.
	evidence, policy string
}

// isGate reports whether the hook is meant as a gate, whatever state it is in.
func (h *hook) isGate() bool {
	return h.Name == agents.GateName || h.program != nil && (h.program.named || h.program.gate != nil)
}

// isHeard reports whether the agent is shown to call the hook and to act on its verdict.
func (h *hook) isHeard() bool { return h.evidence != "" && h.Notes.Clear() }

func (s *agentAudit) harness() probe.Harness { return probe.Harness(s.Agent.Name) }

func (s *agentAudit) installCommand() string {
	return fmt.Sprintf("'floorgate install --harness %s'", s.Agent.Name)
}

func (s *agentAudit) run(ctx context.Context) error {
	for _, f := range s.Files {
		if f.Text != nil {
			s.all.record("settings", f.Place, f.Text)
		}
	}
	if s.all.gathered != nil {
		s.all.gathered.settings = append(s.all.gathered.settings, s.Settings)
	}
	s.chooseCandidates()
	for _, h := range s.candidates {
		if err := s.findEvidence(ctx, h); err != nil {
			return err
		}
	}
	return nil
}

// chooseCandidates picks the hooks that the audit is about. A formatter or a logger beside a gate is not one of them.
func (s *agentAudit) chooseCandidates() {
	var hooks []*hook
	for _, entry := range s.Hooks {
		h := &hook{Hook: entry}
		s.inspect(h)
		hooks = append(hooks, h)
	}
	s.candidates = keep(hooks, (*hook).isGate)
	if len(s.candidates) == 0 {
		s.candidates = keep(hooks, func(h *hook) bool { return h.MeantForShell })
	}
	if seeing := keep(s.candidates, func(h *hook) bool { return !h.MissesShell }); len(seeing) > 0 {
		s.candidates = seeing
	}
	for _, h := range hooks {
		switch {
		case h.isGate():
		case slices.Contains(s.candidates, h):
			s.leaveNarrowHookAlone(h)
		default:
			s.Notes.Add(agents.Unchecked, "hook.other", h.Place, "This further hook was neither audited nor run. Some agents let a hook rewrite a command.", "")
		}
	}
}

func (s *agentAudit) heard() []*hook { return keep(s.candidates, (*hook).isHeard) }

func keep(hooks []*hook, test func(*hook) bool) []*hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h *hook) bool { return !test(h) })
}

// leaveNarrowHookAlone is for a hook that is no known gate, and was made to see only some commands or not to be
// waited for. It may refuse whatever it is shown, so advice to widen it could block every command.
func (s *agentAudit) leaveNarrowHookAlone(h *hook) {
	for _, n := range h.Notes {
		if n.ID == "hook.if" || n.ID == "hook.async" || n.ID == "hook.matcher" && h.MatchesCommandText {
			n.Fix = "Leave this hook as it is, and add a gate beside it: " + s.installCommand() + "."
			h.Notes = agents.Notes{n}
			return
		}
	}
}

// findEvidence settles what shows that the agent hears a hook, and that its program works.
func (s *agentAudit) findEvidence(ctx context.Context, h *hook) error {
	w := s.all.wiredProgramOf(ctx, h)
	h.wired = w
	if h.program != nil && (h.program.named || w.constants.Status == verify.Pass && !s.all.options.PageGiven) {
		s.checkPolicy(h)
	}
	if w.digest != "" {
		h.Note(agents.OK, "program", s.Show(h.program.path)+" "+w.digest, "")
	}
	if !h.Notes.Clear() || s.Notes.Has(agents.Failed) {
		return nil
	}
	w.called, w.runsElsewhere = true, s.unrunnable(h) != ""
	if !origin.MayRun(w.origin) {
		h.Note(agents.Inconclusive, "program.origin", "The program's origin is in doubt, so it is neither trusted nor run.", "See the result for its origin.")
		return nil
	}
	found, collected, err := s.answers(ctx, h)
	if err != nil {
		return err
	}
	addRun := s.all.howToRun()
	switch w.howToRun = addRun; {
	case found != nil:
		s.weigh(h, found, collected)
	case w.constants.Status != verify.Pass:
		h.Note(agents.Unchecked, "evidence", "The hook is wired, but it has no matching edges, so nothing shows how it refuses a command.", addRun)
	case !h.verdictArrives:
		h.Note(agents.Unchecked, "evidence", "The command is too involved to prove that the gate's verdict reaches the agent.", addRun)
	case !h.program.named && w.mayIgnore(s.harness()):
		h.Note(agents.Unchecked, "evidence", "No attestation shows that the gate understands a call from "+s.Agent.Title+".", addRun)
	case s.IgnoresExitCode2 && !w.builtWithUs:
		h.Note(agents.Unchecked, "client.version", "This version of "+s.Agent.Title+" ignores exit code 2, and this gate may refuse in no other way.", addRun)
	default:
		h.evidence = "the gate's verdict reaches the agent"
	}
	return s.all.testGate(ctx, w, h.program, s.harness())
}

// weigh takes a hook's answers to the canaries. They test the command around a gate with edges, which is then held to
// its whole page. Of any other hook they are the whole test.
func (s *agentAudit) weigh(h *hook, found agents.Notes, collected bool) {
	if h.evidence = "the canaries were stopped"; collected {
		h.evidence += onCollectorsWord
		h.Note(agents.Unchecked, report.CollectorsWord, "The canaries were sent on the audited machine, and the pack only records the answers. They are the word of whoever made the pack.", "")
	}
	if h.program != nil && h.program.gate != nil {
		h.Notes = append(h.Notes, found...)
		return
	}
	if s.outside == nil || s.all.chosen {
		h.wired.trials = append(h.wired.trials, &trial{agent: s, hook: h, found: found, collected: collected})
	}
	if found.Has(agents.Failed) {
		h.Note(agents.Failed, "canary", "The hook failed these canaries: "+causes(found, agents.Failed)+".", "See the result for its behaviour.")
	} else if !found.Clear() {
		h.Notes = append(h.Notes, found...)
	}
}
