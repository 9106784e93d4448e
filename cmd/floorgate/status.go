package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var statusVerb = command{
	name:    "status",
	usage:   "[flags]",
	summary: "Show whether each agent will call the gate, and what the gate has seen.\nExit 0 means that every agent found is wired, and that any policy is honoured. Nothing is run or written.",
	example: "floorgate status --project ~/code/app",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		where := agentFlags{project: "."}
		where.declare(flags, "the `DIR` in which the agent starts (default: the current one)")
		asJSON := flags.Bool("json", false, "print one JSON object")
		return func(sys system, args []string) error { return showStatus(sys, args, where, *asJSON) }
	},
}

type statusReport struct {
	Version int           `json:"version"`
	Project string        `json:"project"`
	Agents  []agentStatus `json:"agents"`
	// Unattributed counts the lines of the fail-open record that name no agent.
	Unattributed int      `json:"unattributed_fail_opens,omitempty"`
	Errors       []string `json:"errors,omitempty"`
}

type agentStatus struct {
	Harness      agents.Name       `json:"harness"`
	State        string            `json:"state"`
	Hooks        []hookStatus      `json:"hooks,omitempty"`
	Problems     []install.Problem `json:"problems,omitempty"`
	Notes        []string          `json:"notes,omitempty"`
	FailOpens    *int              `json:"fail_opens,omitempty"` // nil if the count cannot be read
	LastFailOpen time.Time         `json:"last_fail_open,omitzero"`
	LastActivity time.Time         `json:"last_activity,omitzero"`
}

type hookStatus struct {
	File       string       `json:"file"`
	Program    string       `json:"program"`
	Args       []string     `json:"args"`
	FailClosed bool         `json:"fail_closed"`
	Policy     policyStatus `json:"policy,omitzero"` // none with --floor-only
}

type policyStatus struct {
	File     string           `json:"file"`
	State    gateconfig.State `json:"state"`
	Observe  bool             `json:"observe"`
	Tripwire bool             `json:"tripwire"` // by the policy or by the hook's flag
	Expires  time.Time        `json:"expires,omitzero"`
	Problem  string           `json:"problem,omitempty"`
}

func policyOf(sys system, layers gateconfig.Layers) policyStatus {
	if layers.FloorOnly {
		return policyStatus{}
	}
	src := layers.PolicySource(sys.getenv)
	l := policy.Load(src, sys.now())
	p := policyStatus{File: src.File, State: l.State, Observe: l.Observe, Tripwire: l.Tripwire || layers.Tripwire, Expires: l.Expires}
	if l.Problem != nil {
		p.Problem = l.Problem.Error()
	}
	return p
}

// The states of an agent.
const (
	agentWired    = "wired"
	agentNotWired = "not wired"
	agentNotFound = "not found"
)

func showStatus(sys system, args []string, where agentFlags, asJSON bool) error {
	target, sys, err := where.locate(sys, args)
	if err != nil {
		return err
	}
	present, failure := where.chosen(target)
	report := statusReport{Version: 1, Project: target.Project}
	for _, name := range agents.Names() {
		if slices.Contains(present, name) {
			report.Agents = append(report.Agents, statusOf(sys, name, target))
		} else if len(where.agents) == 0 {
			report.Agents = append(report.Agents, agentStatus{Harness: name, State: agentNotFound})
		}
	}
	report.addRecords(sys.stateDir())
	if asJSON {
		enc := json.NewEncoder(sys.stdout)
		enc.SetIndent("", "  ")
		failure = errors.Join(failure, enc.Encode(report))
	} else {
		report.print(sys.stdout)
	}
	if failure == nil && (len(report.Errors) > 0 || slices.ContainsFunc(report.Agents, agentStatus.fails)) {
		return exitStatus(exitFailure)
	}
	return failure
}

func (a agentStatus) fails() bool {
	return a.State == agentNotWired || slices.ContainsFunc(a.Hooks, func(h hookStatus) bool { return h.Policy.Problem != "" })
}

func statusOf(sys system, name agents.Name, target install.Target) agentStatus {
	w := install.Check(name, target)
	a := agentStatus{Harness: name, State: agentNotWired, Problems: w.Problems, Notes: w.Notes}
	for _, h := range w.Hooks {
		policy := policyOf(sys, h.Layers)
		a.State, a.Hooks = agentWired, append(a.Hooks, hookStatus{h.File, h.Program, h.Args, h.FailClosed, policy})
		problem := install.Problem{
			Cause: fmt.Sprintf("The policy is %s, so the gate asks about every call that a policy could stop (%s)", policy.State, policy.File),
			Fix:   `Correct it, or sign it again. "floorgate policy show" names the cause.`,
		}
		if policy.Problem != "" && !slices.Contains(a.Problems, problem) {
			a.Problems = append(a.Problems, problem)
		}
	}
	return a
}

func (r *statusReport) addRecords(stateDir string) {
	last := map[string]time.Time{}
	_, receiptsErr := receipt.Log{Dir: stateDir}.Each(func(made receipt.Receipt, _ []byte) error {
		if made.Time.After(last[made.Harness]) {
			last[made.Harness] = made.Time
		}
		return nil
	})
	tallies, counterErr := install.FailOpens(stateDir)
	for _, err := range []error{receiptsErr, counterErr} {
		if err != nil {
			r.Errors = append(r.Errors, err.Error())
		}
	}
	r.Unattributed = tallies[""].Count
	for i := range r.Agents {
		a := &r.Agents[i]
		if a.LastActivity = last[string(a.Harness)]; counterErr == nil {
			a.FailOpens, a.LastFailOpen = new(tallies[a.Harness].Count), tallies[a.Harness].Last
		}
	}
}
