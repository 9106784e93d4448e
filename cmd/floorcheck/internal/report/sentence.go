package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// An audited is a machine together with its results.
type audited struct {
	Machine
	results []verify.Result
}

func titleOf(agent string) string {
	if a := agents.Name(agent).Agent(); a != nil {
		return a.Title
	}
	return agent
}

// resultsOf returns an agent's own result, and then those of the programs that it calls.
func (m audited) resultsOf(a Agent) []verify.Result {
	results := []verify.Result{m.results[a.Result]}
	for _, p := range a.Calls {
		for _, i := range m.Programs[p].Results {
			results = append(results, m.results[i])
		}
	}
	return results
}

// statusOf is a pass only if the agent calls a gate and nothing stands against that gate.
func (m audited) statusOf(a Agent) verify.Status {
	if status := overall(m.resultsOf(a)); status != verify.Pass || shownStatus(m.results[a.Result]) == verify.Pass {
		return status
	}
	return verify.NotChecked
}

// firstReason returns the weightiest finding that keeps some results from a pass.
func firstReason(results []verify.Result) (reason verify.Finding) {
	for _, r := range results {
		if found := reasons(r); found != nil && (reason.ID == "" || reason.Status != verify.Fail && found[0].Status == verify.Fail) {
			reason = found[0]
		}
	}
	return reason
}

func findings(results []verify.Result, id string) (found []verify.Finding) {
	for _, r := range results {
		for _, f := range r.Findings {
			if f.ID == id {
				found = append(found, f)
			}
		}
	}
	return found
}

// standing says how an agent stands, in words that follow "is" or "are".
func (m audited) standing(a Agent) string {
	results := m.resultsOf(a)
	reason, projects := firstReason(results), findings(results, UnprotectedProject)
	because := ", because " + causeOf(reason.ID)
	switch status := m.statusOf(a); {
	case status == verify.Pass && findings(results, Admitted) != nil:
		return "protected by " + m.gateOf(a) + ", " + evidenceIn(results) + ", apart from the failures that its page admits"
	case status == verify.Pass:
		return "protected by " + m.gateOf(a) + ", " + evidenceIn(results)
	case status == verify.NotChecked:
		return "not shown to be protected" + because
	case len(projects) == 1 && a.OnlyProjectsFail:
		return "not protected in the project " + projects[0].Subject + because
	case len(projects) > 1 && a.OnlyProjectsFail:
		return fmt.Sprintf("not protected in %s and %s", projects[0].Subject, count(len(projects)-1, "other project")) + because
	case shownStatus(results[0]) != verify.Fail && reason.Failure == verify.Drift:
		return "not shown to be protected" + because
	case len(a.Calls) > 0 && strings.HasPrefix(reason.ID, "policy."):
		return "only partly protected" + because
	}
	return "not protected" + because
}

func (m audited) gateOf(a Agent) string {
	var names []string
	for _, i := range a.Calls {
		names = appendNew(names, m.Programs[i].title())
	}
	return cmp.Or(list(names), "a gate")
}

// name is a program's without its folder. A hook whose program was not found has none.
func (p Program) name() string {
	if p.Digest == "" {
		return "a hook"
	}
	return path.Base(p.Path)
}

func (p Program) title() string { return strings.TrimSpace(p.name() + " " + p.Version) }

func evidenceIn(results []verify.Result) string {
	has := func(id string) bool { return findings(results[1:], id) != nil }
	switch {
	case has("canary.pass") && has(CollectorsWord):
		return "which stopped a few test commands there, on the collector's word"
	case has("canary.pass"):
		return "which stopped a few test commands"
	case has(CollectorsWord):
		return "which passed its tests there, on the collector's word"
	case has("bytes.attested"):
		return "which the named signer attests to have passed its tests" + wiringEvidence(results)
	case has("bytes.signed"):
		return "which the named signer vouches for" + wiringEvidence(results)
	case has("bytes.built"):
		return "whose bytes match a known build" + wiringEvidence(results)
	case findings(results[:1], "canary.home") != nil && !isTested(results):
		return "which stopped a few test commands"
	case !isTested(results):
		return untested
	}
	return "which was run and passed its tests" + wiringEvidence(results)
}

// untested is all that an audit of version 1 may have asked for a pass.
const untested = "whose constants match its claims, though it was not tested"

func isTested(results []verify.Result) bool {
	return slices.ContainsFunc(results, func(r verify.Result) bool { return r.Kind == verify.Behaviour && r.Status == verify.Pass })
}

func wiringEvidence(results []verify.Result) string {
	if findings(results[:1], CollectorsWord) != nil {
		return " and which was heard on the collector's word"
	}
	return ""
}

// sentence says who is protected, by what, on what evidence, and what to do.
func (m audited) sentence() string {
	clauses := m.clausesOnAgents()
	reason := firstReason(m.results)
	covered := map[int]bool{}
	for _, a := range m.Agents {
		for _, p := range a.Calls {
			for _, i := range m.Programs[p].Results {
				covered[i] = true
			}
		}
	}
	for i, r := range m.results {
		if found := reasons(r); found != nil && !covered[i] && !slices.ContainsFunc(m.Agents, func(a Agent) bool { return a.Result == i }) {
			said := func(clause string) bool { return strings.Contains(clause, causeOf(found[0].ID)) }
			if !slices.ContainsFunc(clauses, said) {
				clauses = append(clauses, causeOf(found[0].ID))
			}
		}
	}
	if len(m.Unread) > 0 {
		clauses = append(clauses, "the files of "+list(m.Unread)+" could not be read")
	}
	step, _, _ := strings.Cut(strings.TrimSuffix(reason.Fix, "."), ". ")
	switch {
	case len(clauses) == 0:
		clauses = []string{"nothing was checked"}
	case overall(m.results) == verify.Pass && strings.Contains(strings.Join(clauses, ""), untested):
		clauses = append(clauses, "to test it, audit again with this release")
	case overall(m.results) == verify.Pass && len(m.Unread) > 0:
		clauses = append(clauses, "to cover them, audit as root")
	case overall(m.results) == verify.Pass && findings(m.results, Admitted) != nil:
		clauses = append(clauses, "as the next step, read the page's known failures")
	case overall(m.results) == verify.Pass:
		clauses = append(clauses, "nothing needs doing")
	case step == "" || strings.HasPrefix(step, "See "):
		clauses = append(clauses, "the findings below say more")
	default:
		clauses = append(clauses, "as the next step, "+strings.Replace(lowerFirst(step), "that setting", "the setting in "+reason.Subject, 1))
	}
	return "On " + m.Name + ", " + strings.Join(clauses, "; ") + "."
}

// clausesOnAgents names together the agents of a user that stand alike, with the failures first.
func (m audited) clausesOnAgents() (clauses []string) {
	type key struct{ user, standing string }
	var order []key
	titles := map[key][]string{}
	for _, a := range m.byStatus() {
		k := key{a.User, m.standing(a)}
		if titles[k] == nil {
			order = append(order, k)
		}
		titles[k] = append(titles[k], titleOf(a.Name))
	}
	for _, k := range order {
		who, verb := list(titles[k]), " is "
		if k.user != "" {
			who = k.user + "'s " + who
		}
		if len(titles[k]) > 1 {
			verb = " are "
		}
		clauses = append(clauses, who+verb+k.standing)
	}
	return clauses
}

func (m audited) byStatus() []Agent {
	sorted := slices.Clone(m.Agents)
	slices.SortStableFunc(sorted, func(a, b Agent) int { return urgency(m.statusOf(a)) - urgency(m.statusOf(b)) })
	return sorted
}

func urgency(s verify.Status) int {
	return slices.Index([]verify.Status{verify.Fail, verify.NotChecked, verify.Pass}, s)
}

func lowerFirst(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToLower(first)) + text[size:]
}

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
