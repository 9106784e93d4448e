package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

func (r *statusReport) print(out io.Writer) {
	for _, a := range r.Agents {
		printLine(out, "%s: %s", a.Harness.Agent().Title, a.State)
		for _, h := range a.Hooks {
			printLine(out, "  Settings: %s", h.File)
			printLine(out, "  Hook: %s (fails %s)", strings.Join(append([]string{h.Program, "hook"}, h.Args...), " "),
				map[bool]string{false: "open", true: "closed"}[h.FailClosed])
			printLine(out, "  Policy: %s", h.Policy)
		}
		printProblems(out, a.Problems)
		printNotes(out, a.Notes)
		if a.State != agentNotFound || !a.LastFailOpen.IsZero() {
			a.printRecords(out)
		}
	}
	if r.Unattributed > 0 {
		printLine(out, "Fail-open count of no known agent: %d", r.Unattributed)
	}
	for _, text := range r.Errors {
		printLine(out, "Error: %s", text)
	}
}

func (a agentStatus) printRecords(out io.Writer) {
	switch {
	case a.FailOpens == nil:
		printLine(out, "  Fail-open count: unknown")
	case a.LastFailOpen.IsZero():
		printLine(out, "  Fail-open count: %d", *a.FailOpens)
	default:
		printLine(out, "  Fail-open count: %d, last at %s", *a.FailOpens, a.LastFailOpen.UTC().Format(time.RFC3339))
	}
	if a.LastActivity.IsZero() {
		printLine(out, "  Last activity: no receipt")
	} else {
		printLine(out, "  Last activity: %s", a.LastActivity.UTC().Format(time.RFC3339))
	}
}

func (p policyStatus) String() string {
	if p.State == "" {
		return "not read, since only the floor applies"
	}
	parts := []string{fmt.Sprintf("%s is %s", p.File, p.State)}
	switch {
	case p.Problem != "":
		parts[0] += " (" + p.Problem + "), so it is not honoured"
	case p.State == gateconfig.Missing:
		parts[0] += ", so the defaults apply"
	case !p.Expires.IsZero():
		parts[0] += " until " + p.Expires.UTC().Format(time.RFC3339)
	}
	if p.Observe {
		parts = append(parts, "it only observes")
	}
	if p.Tripwire {
		parts = append(parts, "the tripwire is armed")
	}
	return strings.Join(parts, "; ")
}
