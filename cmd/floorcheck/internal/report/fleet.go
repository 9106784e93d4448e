package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// A fleetView is an audit arranged for a client. As in a view, all of its strings have been through OneLine.
type fleetView struct {
	Version, Auditor string
	Status           verify.Status
	// Headline opens the report, and Verdict ends its text form.
	Headline, Verdict string
	// Machines has the failures first, in the order of Groups.
	Machines []*machineView
	Groups   []machineGroup
	// Agents are the titles of the matrix's columns.
	Agents []string
	Gates  []*gateView
	// Problems keep a machine from a pass. Warnings and Limits do not.
	Problems, Warnings []*causeView
	Limits             []string
	Inputs             []verify.Input
}

// maxFew is the size of the largest fleet whose report gives each machine in full.
const maxFew = 10

// Few reports whether each machine is given in full.
func (v fleetView) Few() bool { return len(v.Machines) <= maxFew }

type machineView struct {
	Name, Anchor, Sentence string
	Status                 verify.Status
	// Cause is the weightiest thing that keeps it from a pass.
	Cause string
	Facts []fact
	Rows  []agentRow
	// Cells has one for each column of the matrix.
	Cells []cell
	Gates []*gateView

	audited audited
}

type fact struct {
	Name, Value, Digest, Note string
	// Odd marks a gate that differs from the others'.
	Odd bool
}

type agentRow struct {
	Who, Word, Summary string
	Status             verify.Status
}

// A cell is empty for an agent that is not installed.
type cell struct {
	Status verify.Status
	Word   string
}

type machineGroup struct {
	Heading  string
	Status   verify.Status
	Machines []*machineView
}

// A gateView is one distinct program.
type gateView struct {
	Name, Version, Digest string
	Machines              []string
	// Odd says that a program of the same name and other bytes is on as many machines, or more.
	Odd bool
}

// Short is the start of the digest.
func (g gateView) Short() string {
	hex := []rune(strings.TrimPrefix(g.Digest, "sha256:"))
	return string(hex[:min(len(hex), 12)])
}

var statusWords = map[verify.Status]string{verify.Pass: "protected", verify.Fail: "not protected", verify.NotChecked: "not settled"}

// isAudit reports whether every result is some machine's.
func (r *Report) isAudit() bool {
	n := 0
	for _, m := range r.Machines {
		n += m.Count
	}
	return n > 0 && n == len(r.Results)
}

func newFleetView(r *Report) fleetView {
	v := fleetView{Version: OneLine(r.Tool.Version), Auditor: OneLine(r.Auditor), Status: overall(r.Results)}
	names := map[string]int{}
	for _, m := range r.Machines {
		names[m.Name]++
	}
	for i, m := range r.Machines {
		if names[m.Name] > 1 {
			m.Name += " (" + cmp.Or(m.Source, fmt.Sprint(i+1)) + ")"
		}
		v.Machines = append(v.Machines, newMachineView(audited{m, r.Results[m.First : m.First+m.Count]}, i))
	}
	v.group()
	v.addMatrix()
	v.addGates()
	v.addFindings()
	v.Headline = v.headline()
	if v.Verdict = v.Headline + "."; len(v.Machines) == 1 && r.Closing != "" {
		v.Verdict = OneLine(r.Closing)
	}
	v.Verdict += caveats(r.Results)
	for _, in := range r.Inputs {
		// A large fleet has thousands of files, and each pack's digest stands with its machine.
		if v.Few() || slices.Contains([]string{"page", "key", "trusted root"}, in.Role) && !strings.Contains(in.Name, ": ") {
			v.Inputs = append(v.Inputs, verify.Input{Role: OneLine(in.Role), Name: OneLine(in.Name), Digest: OneLine(in.Digest)})
		}
	}
	return v
}

func newMachineView(m audited, number int) *machineView {
	v := &machineView{Name: OneLine(m.Name), Anchor: fmt.Sprint("m", number), Sentence: OneLine(clip(m.sentence())), Status: overall(m.results), audited: m}
	if v.Status != verify.Pass {
		v.Cause = causeOf(firstReason(m.results).ID)
	}
	when := "not recorded"
	if !m.Time.IsZero() {
		when = m.Time.UTC().Format("2006-01-02 15:04 UTC")
	}
	if m.Collector != "" {
		when += ", by floorcheck " + m.Collector
	}
	v.Facts = []fact{{Name: "System", Value: OneLine(cmp.Or(m.System, "not recorded"))}, {Name: "Collected", Value: OneLine(when)}}
	if m.Source != "" && !strings.Contains(m.Name, path.Base(m.Source)) {
		v.Facts = append(v.Facts, fact{Name: "From", Value: OneLine(m.Source)})
	}
	if m.Pack != "" {
		v.Facts = append(v.Facts, fact{Name: "Pack", Digest: OneLine(m.Pack), Note: OneLine(m.packSignature())})
	}
	for _, a := range m.byStatus() {
		status := m.statusOf(a)
		v.Rows = append(v.Rows, agentRow{OneLine(a.who()), statusWords[status], OneLine(clip(m.summaryOf(a))), status})
	}
	return v
}

func (a Agent) who() string {
	if a.User == "" {
		return titleOf(a.Name)
	}
	return a.User + "'s " + titleOf(a.Name)
}

// summaryOf leaves the ids out of a result's summary.
func (m audited) summaryOf(a Agent) string {
	summary := asSentence(m.results[a.Result].Summary)
	if reason := firstReason(m.resultsOf(a)); reason.ID != "" {
		summary = asSentence(causeOf(reason.ID))
	}
	if a.Projects > 0 {
		summary += " " + count(a.Projects, "project") + " read."
	}
	return summary
}

// originOf says what is known of a signature.
func originOf(r verify.Result) string {
	if isSkipped(r) {
		return "signature not checked"
	}
	return strings.TrimSuffix(strings.TrimPrefix(r.Summary, "The file is "), ".")
}

func (m audited) packSignature() string {
	if i := slices.IndexFunc(m.results, func(r verify.Result) bool {
		return r.Kind == verify.Origin && strings.HasSuffix(r.Subject, PackSubject)
	}); i >= 0 {
		return originOf(m.results[i])
	}
	return ""
}

// group puts the machines that share a cause together: failures first, and the commonest cause first.
func (v *fleetView) group() {
	for _, m := range v.Machines {
		heading := capital(statusWords[m.Status])
		if m.Cause != "" {
			heading += ": " + m.Cause
		} else if len(m.audited.Unread) > 0 {
			heading += ", apart from users whose files could not be read"
		}
		i := slices.IndexFunc(v.Groups, func(g machineGroup) bool { return g.Heading == heading })
		if i < 0 {
			i, v.Groups = len(v.Groups), append(v.Groups, machineGroup{Heading: heading, Status: m.Status})
		}
		v.Groups[i].Machines = append(v.Groups[i].Machines, m)
	}
	slices.SortStableFunc(v.Groups, func(a, b machineGroup) int {
		return cmp.Or(urgency(a.Status)-urgency(b.Status), len(b.Machines)-len(a.Machines))
	})
	v.Machines = nil
	for _, g := range v.Groups {
		v.Machines = append(v.Machines, g.Machines...)
	}
}

// addMatrix gives a column to each agent that some machine has. A cell shows the worst of a machine's users.
func (v *fleetView) addMatrix() {
	for _, agent := range agents.All() {
		cells, installed := make([]cell, len(v.Machines)), false
		for i, m := range v.Machines {
			for _, a := range m.audited.byStatus() {
				if status := m.audited.statusOf(a); a.Name == string(agent.Name) && cells[i].Word == "" {
					cells[i], installed = cell{status, statusWords[status]}, true
				}
			}
		}
		if installed {
			v.Agents = append(v.Agents, agent.Title)
			for i, m := range v.Machines {
				m.Cells = append(m.Cells, cells[i])
			}
		}
	}
}

func (v *fleetView) addGates() {
	byDigest, commonest := map[[2]string]*gateView{}, map[string][]int{}
	for _, m := range v.Machines {
		for _, p := range m.audited.Programs {
			key := [2]string{p.name(), p.Digest}
			if byDigest[key] == nil && p.Digest != "" {
				byDigest[key] = &gateView{Name: OneLine(p.name()), Digest: OneLine(p.Digest)}
				v.Gates = append(v.Gates, byDigest[key])
			}
			if g := byDigest[key]; g != nil && !slices.Contains(m.Gates, g) {
				g.Version, g.Machines, m.Gates = cmp.Or(g.Version, OneLine(p.Version)), append(g.Machines, m.Name), append(m.Gates, g)
			}
		}
	}
	slices.SortStableFunc(v.Gates, func(a, b *gateView) int { return len(b.Machines) - len(a.Machines) })
	for _, g := range v.Gates {
		commonest[g.Name] = append(commonest[g.Name], len(g.Machines))
	}
	for _, g := range v.Gates {
		sizes := commonest[g.Name]
		g.Odd, g.Version = len(sizes) > 1 && len(g.Machines) <= sizes[1], cmp.Or(g.Version, "version not stated")
	}
	for _, m := range v.Machines {
		for _, p := range m.audited.Programs {
			if g := byDigest[[2]string{p.name(), p.Digest}]; g != nil && len(p.Results) > 0 {
				signature := OneLine(originOf(m.audited.results[p.Results[0]]))
				m.Facts = append(m.Facts, fact{"Gate", OneLine(p.Path) + ", " + g.Version + ",", g.Digest, signature, g.Odd})
			}
		}
	}
}

func (v fleetView) headline() string {
	n := map[verify.Status]int{}
	for _, m := range v.Machines {
		n[m.Status]++
	}
	if m := v.Machines[0]; len(v.Machines) == 1 {
		return map[verify.Status]string{
			verify.Pass: "Every coding agent that was found on " + m.Name + " is protected", verify.Fail: m.Name + " is not fully protected",
			verify.NotChecked: "Whether " + m.Name + " is protected could not be settled",
		}[m.Status]
	}
	if n[verify.Pass] == len(v.Machines) {
		return fmt.Sprintf("All %d machines are protected", len(v.Machines))
	}
	are := func(n int) string { return map[bool]string{true: "is", false: "are"}[n == 1] }
	parts := []string{fmt.Sprintf("%d of %d machines %s protected", n[verify.Pass], len(v.Machines), are(n[verify.Pass]))}
	if n[verify.Fail] > 0 {
		parts = append(parts, fmt.Sprintf("%d %s not", n[verify.Fail], are(n[verify.Fail])))
	}
	if n[verify.NotChecked] > 0 {
		parts = append(parts, fmt.Sprintf("%d could not be settled", n[verify.NotChecked]))
	}
	return list(parts)
}
