package audit

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// closing says in plain sentences who is protected, and what was left out.
func (a *auditor) closing(audits []*agentAudit) string {
	var sentences []string
	installed := slices.DeleteFunc(slices.Clone(audits), func(s *agentAudit) bool { return !s.installed })
	for _, s := range installed {
		sentences = append(sentences, s.sentence())
	}
	switch {
	case len(installed) == 0:
		return "No agent was found, so nothing was checked."
	case len(audits) < len(agents.Names()):
		sentences = append(sentences, "No other agent was looked for.")
	case len(installed) < len(audits):
		sentences = append(sentences, "No other agent is installed.")
	}
	if len(a.wired) > 0 && !a.options.Trust.Asked() {
		sentences = append(sentences, "The signature was not checked.")
	}
	if i := slices.IndexFunc(a.wired, func(w *wiredProgram) bool { return w.behaviour().Incomplete }); i >= 0 && !a.options.Run {
		sentences = append(sentences, a.wired[i].nextStep())
	}
	return strings.Join(sentences, " ")
}

func (s *agentAudit) sentence() string {
	results := []verify.Result{s.result}
	for _, h := range keep(s.candidates, (*hook).isHeard) {
		results = append(results, h.wired.origin, h.wired.constants, h.wired.behaviour())
	}
	switch code := verify.ExitCode(results); {
	case code == verify.ExitHolds:
		return s.Agent.Title + " is protected."
	case len(s.policyFaults) > 0 && len(results) > 1:
		return s.Agent.Title + " calls a gate that does not honour its policy."
	case s.result.Status == verify.Fail:
		return s.Agent.Title + " is not protected."
	case code == verify.ExitFails:
		return s.Agent.Title + " calls a gate that failed its check."
	case s.result.Status == verify.Pass:
		return s.Agent.Title + " calls a gate, but nothing shows that the gate works."
	}
	return "Whether " + s.Agent.Title + " is protected could not be settled."
}
