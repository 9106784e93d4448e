package audit

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// closing says in plain sentences who is protected, and what was left out.
func (v *survey) closing() string {
	var sentences []string
	installed := map[agents.Name]bool{}
	for _, u := range v.users {
		for _, s := range u.agents {
			sentences, installed[s.Agent.Name] = append(sentences, s.sentence()), true
		}
	}
	unread := slices.ContainsFunc(v.users, func(u *user) bool { return u.closed && !isRootsHome(u.home) || !u.closed && u.unread != nil })
	switch {
	case unread:
		sentences = append(sentences, "Not every user's files could be read.")
	case len(installed) == 0:
		return "No agent was found, so nothing was checked."
	case len(v.options.Agents) < len(agents.Names()):
		sentences = append(sentences, "No other agent was looked for.")
	case len(installed) < len(v.options.Agents):
		sentences = append(sentences, "No other agent is installed.")
	}
	if len(v.wired) > 0 && !v.options.Trust.Asked() {
		sentences = append(sentences, "The signature was not checked.")
	}
	if i := slices.IndexFunc(v.wired, func(w *wiredProgram) bool { return w.called && w.behaviour().Incomplete }); i >= 0 && !v.options.Run {
		sentences = append(sentences, v.wired[i].nextStep())
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

func (s *agentAudit) sentence() string {
	result, title := s.conclude(), s.Agent.Title+s.all.user.suffix
	results := []verify.Result{result}
	for _, w := range s.calls() {
		results = append(results, w.origin, w.constants, w.behaviour())
	}
	switch code := verify.ExitCode(results); {
	case code == verify.ExitHolds:
		return title + " is protected."
	case len(s.policyFaults) > 0 && len(s.heard()) > 0:
		return title + " calls a gate that does not honour its policy."
	case s.failsOnlyInProjects():
		return title + " is not protected in " + unprotectedProjects(s.projects.notes.Distinct()) + "."
	case result.Status == verify.Fail:
		return title + " is not protected."
	case code == verify.ExitFails:
		return title + " calls a gate that failed its check."
	case result.Status == verify.Pass:
		return title + " calls a gate, but nothing shows that the gate works."
	}
	return "Whether " + title + " is protected could not be settled."
}
