package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// conclude gives the agent's result. It passes only with evidence for a hook that nothing stands against.
func (s *agentAudit) conclude() verify.Result {
	heard := s.heard()
	all := slices.Concat(s.notesOnWiring(), s.projects.notes, s.unseen(), s.projectsSeen()).Distinct()
	subject, findings := string(s.Agent.Name)+s.all.user.suffix, findingsOf(slices.Concat(all, s.policyFaults))
	switch {
	case len(s.policyFaults) > 0 && !all.Has(agents.Failed):
		return verify.Conclude(verify.Installation, subject, "the gate does not honour its policy: "+causes(s.policyFaults, agents.Failed), findings)
	case s.failsOnlyInProjects():
		return verify.Conclude(verify.Installation, subject, "no working gate in "+unprotectedProjects(all)+": "+causes(all, agents.Failed), findings)
	case all.Has(agents.Failed):
		return verify.Conclude(verify.Installation, subject, "no working gate: "+causes(all, agents.Failed), findings)
	case s.Notes.Has(agents.Inconclusive) || s.projects.notes.Has(agents.Inconclusive) || len(heard) == 0 && all.Has(agents.Inconclusive):
		return verify.Unfinished(verify.Installation, subject, "cannot be settled: "+causes(all, agents.Inconclusive), findings)
	case len(heard) == 0:
		return verify.Unfinished(verify.Installation, subject, "a hook is wired, but nothing shows that its refusals reach the agent; --run sends it canaries", findings)
	}
	summary := "wired in " + heard[0].File.Name + "; " + heard[0].evidence
	if heard[0].policy != "" {
		summary += "; policy: " + heard[0].policy
	}
	return verify.Conclude(verify.Installation, subject, summary, findings)
}

func (s *agentAudit) notesOnWiring() agents.Notes {
	heard := s.heard()
	return slices.Concat(s.Notes, s.notesOnHooks(len(heard) > 0), s.coverage(heard))
}

// allNotes leaves out the projects.
func (s *agentAudit) allNotes() agents.Notes {
	return slices.Concat(s.notesOnWiring(), s.policyFaults).Distinct()
}

func unprotectedProjects(notes agents.Notes) string {
	notes = slices.DeleteFunc(slices.Clone(notes), func(n agents.Note) bool { return n.ID != report.UnprotectedProject })
	if len(notes) == 1 {
		return notes[0].Subject
	}
	return fmt.Sprintf("%d projects", len(notes))
}

// notesOnHooks gathers what was found about each hook and each ignored entry. Beside a gate that is heard, or may
// yet be, a broken neighbour is only a warning.
func (s *agentAudit) notesOnHooks(oneIsHeard bool) agents.Notes {
	sound := keep(s.candidates, func(h *hook) bool { return h.Notes.Clear() })
	covered := oneIsHeard || slices.ContainsFunc(sound, (*hook).isGate)
	notes := softenedIf(covered, s.Ignored)
	for _, h := range s.candidates {
		notes = append(notes, softenedIf(!h.blocksAll && (covered || len(sound) > 0 && !h.isGate()), h.Notes)...)
	}
	if len(s.candidates) == 0 && !s.Notes.Has(agents.Inconclusive) && !s.Ignored.Has(agents.Inconclusive) {
		notes.Add(agents.Failed, "hook.none", s.Show(s.FolderOf(s.Agent)),
			s.Agent.Title+" is here, and no settings that it loads have a hook for shell commands. Every command runs unchecked.",
			"Run "+s.installCommand()+". If the gate was wired before, a rewrite of the settings dropped it.")
	}
	return notes
}

func softenedIf(covered bool, notes agents.Notes) agents.Notes {
	notes = slices.Clone(notes)
	for i, n := range notes {
		if covered && n.Level == agents.Failed {
			notes[i].Level, notes[i].Detail = agents.Warning, n.Detail+"\nAnother hook is wired, so this fails nothing."
		}
	}
	return notes
}

// coverage says what the hooks that are heard establish, and what they leave uncovered.
func (s *agentAudit) coverage(heard []*hook) (n agents.Notes) {
	if len(heard) == 0 {
		return nil
	}
	var entries []*agents.Hook
	for _, h := range heard {
		n.Add(agents.OK, "evidence", h.Place, s.Agent.Title+" calls this hook, and "+h.evidence+".", "")
		entries = append(entries, h.Hook)
	}
	if !slices.ContainsFunc(heard, func(h *hook) bool { return h.File.Scope != agents.ProjectScope && !dependsOnProject(h) }) {
		n.Add(agents.Warning, "hook.project-only", heard[0].Place, "The gate is wired for this project alone, so it is not called anywhere else.", "Wire it for the user as well.")
	}
	return append(n, s.MissedShells(entries)...)
}

// unseen lists what no disk shows.
func (s *agentAudit) unseen() (n agents.Notes) {
	n.Add(agents.Unchecked, "unseen", "", "No disk shows these: flags and variables given at launch, "+s.Agent.Unseen+".", "")
	return n
}

// causes lists the ids of the notes at one level.
func causes(notes agents.Notes, level agents.Level) string {
	var ids []string
	for _, n := range notes {
		if n.Level == level && !slices.Contains(ids, n.ID) {
			ids = append(ids, n.ID)
		}
	}
	return strings.Join(ids, ", ")
}

func findingsOf(notes agents.Notes) (findings []verify.Finding) {
	for _, n := range notes.Distinct() {
		f := verify.Finding{ID: n.ID, Subject: n.Subject, Detail: n.Detail, Fix: n.Fix}
		switch n.Level {
		case agents.OK, agents.Warning:
			f.Status, f.Warning = verify.Pass, n.Level == agents.Warning
		case agents.Unchecked, agents.Inconclusive:
			f.Status = verify.NotChecked
		case agents.Failed:
			f.Status, f.Failure = verify.Fail, verify.Violation
		}
		findings = append(findings, f)
	}
	return findings
}
