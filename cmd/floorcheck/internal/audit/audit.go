// Package audit establishes whether the coding agents on a machine will really
// call a gate. It reads each agent's settings as that agent does, and then the
// program that they wire. It writes nothing, and runs nothing unless asked to.
package audit

import (
	"context"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Options say what to audit, and against what.
type Options struct {
	// Root, Home and Project are folders of this machine. Project may be empty.
	Root, Home, Project string
	// Getenv is the audited user's environment. It is nil unless they run the audit.
	Getenv    func(string) string
	Harnesses []probe.Harness

	Page     *published.Page
	PageFile origin.File
	// PageGiven says that the user named the page, so that every gate owes its edges.
	PageGiven bool
	Trust     origin.Trust

	// Run sends canaries through each hook. Scratch is where their state goes, if not in the usual place.
	Run     bool
	Scratch string
	Now     time.Time
}

type auditor struct {
	*machine
	vetted []vetting
	// stateFolders are where the wired gates keep their records.
	stateFolders []string
	scratch      *probe.Scratch
}

// Audit returns a result for each agent, then two for each wired program, then
// one for the gate's records if there are any. The inputs are the files that they rest on.
func Audit(ctx context.Context, o Options) ([]verify.Input, []verify.Result, error) {
	m, err := newMachine(o)
	if err != nil {
		return nil, nil, err
	}
	a := &auditor{machine: m}
	defer func() {
		if a.scratch != nil {
			_ = a.scratch.Close() // what cannot be removed changes no verdict
		}
	}()
	var results []verify.Result
	for _, harness := range o.Harnesses {
		result, err := a.agent(ctx, clientOf(harness))
		if err != nil {
			return nil, nil, err
		}
		results = append(results, result)
	}
	anyAgent := slices.ContainsFunc(results, func(r verify.Result) bool { return len(r.Findings) > 0 })
	records := a.records()
	for i, r := range results {
		if len(records.Findings) == 0 && len(a.stateFolders) > 0 && r.Status == verify.Pass {
			results[i].Summary += "; " + records.Summary
		}
	}
	for _, v := range a.vetted {
		results = append(results, v.origin, v.constants)
	}
	if anyAgent && len(records.Findings) > 0 {
		results = append(results, records)
	}
	return a.inputs, results, ctx.Err()
}

func (a *auditor) agent(ctx context.Context, c *client) (verify.Result, error) {
	s := &survey{machine: a.machine, client: c, env: map[string]string{}}
	c.survey(s)
	if !s.installed() {
		return verify.Skipped(verify.Installation, string(c.harness), c.title+" is not installed"), nil
	}
	s.checkStartup()
	gates := s.gates()
	for _, h := range gates {
		if err := a.weigh(ctx, s, h); err != nil {
			return verify.Result{}, err
		}
	}
	return s.conclude(gates), nil
}
