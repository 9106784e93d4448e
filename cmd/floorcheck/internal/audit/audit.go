// Package audit establishes whether the coding agents on a machine are protected by a gate.
//
// For each agent it reads the settings as that agent does (agent.go), finds the program behind each hook and follows
// the command around it on paper (inspect.go), and looks for evidence that the program works (behaviour.go).
// It writes nothing, and runs nothing unless asked to.
package audit

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Options say what to audit, and against what.
type Options struct {
	// Root, Home and Project are folders of this machine. Project may be empty.
	Root, Home, Project string
	// Getenv is the audited user's environment. It is nil unless they run the audit.
	Getenv func(string) string
	Agents []*agents.Agent

	Page     *published.Page
	PageFile origin.File
	// PageGiven says that the user named the page, so that every gate has to carry its edges.
	PageGiven bool
	Trust     origin.Trust
	// BuiltWith holds the digests of the gates that were built together with this floorcheck.
	BuiltWith []string

	// Run sends canaries through each hook, and has HoldToPage run each gate that carries edges.
	Run        bool
	HoldToPage func(context.Context, check.Config) (check.Outcome, error)
	// Scratch is where the canaries' state goes, if not in the usual place.
	Scratch string
	Now     time.Time
}

// A Report is what an audit found.
type Report struct {
	// Results has one result for each agent, then three for each wired program, then one for the gate's records.
	Results []verify.Result
	// Inputs are the files that the results rest on.
	Inputs []verify.Input
	// Closing says in plain sentences who is protected.
	Closing string
}

// An auditor is the state of one audit.
type auditor struct {
	*agents.Machine
	options Options
	inputs  []verify.Input
	// programFiles holds each file that was inspected, by its real path.
	programFiles map[string]*programFile
	wired        []*wiredProgram
	// stateFolders are where the wired gates keep their records.
	stateFolders []string
	scratch      *probe.Scratch
}

// Audit examines each of the agents.
func Audit(ctx context.Context, o Options) (Report, error) {
	a, err := newAuditor(o)
	if err != nil {
		return Report{}, err
	}
	defer a.removeScratch()
	var audits []*agentAudit
	for _, agent := range o.Agents {
		s := &agentAudit{Settings: agent.Read(a.Machine), all: a}
		if err := s.run(ctx); err != nil {
			return Report{}, err
		}
		audits = append(audits, s)
	}
	return Report{Results: a.results(audits), Inputs: a.inputs, Closing: a.closing(audits)}, ctx.Err()
}

func newAuditor(o Options) (*auditor, error) {
	d, err := disk.Open(o.Root, o.Home, o.Project)
	if err != nil {
		return nil, err
	}
	a := &auditor{Machine: agents.NewMachine(d, o.Getenv), options: o, programFiles: map[string]*programFile{}}
	a.ReadStartupFiles()
	for _, in := range []verify.Input{{Role: "root", Name: o.Root}, {Role: "home", Name: o.Home}, {Role: "project", Name: o.Project}} {
		if in.Name != "" {
			a.inputs = append(a.inputs, in)
		}
	}
	return a, nil
}

func (a *auditor) removeScratch() {
	if a.scratch != nil {
		_ = a.scratch.Close() // what cannot be removed changes no verdict
	}
}

// record lists a file among the inputs, once.
func (a *auditor) record(role, host string, contents []byte) {
	if !slices.ContainsFunc(a.inputs, func(in verify.Input) bool { return in.Name == host }) {
		a.inputs = append(a.inputs, verify.NewInput(role, host, contents))
	}
}

func (a *auditor) results(audits []*agentAudit) (results []verify.Result) {
	records := a.records()
	for _, s := range audits {
		r := s.result
		if len(records.Findings) == 0 && len(a.stateFolders) > 0 && r.Status == verify.Pass {
			r.Summary += "; " + records.Summary
		}
		results = append(results, r)
	}
	for _, w := range a.wired {
		results = append(results, w.origin, w.constants, w.behaviour())
	}
	if len(a.wired) == 0 {
		results = append(results, verify.Skipped(verify.Behaviour, "", "no hook starts a program that could be tested"))
	}
	if len(records.Findings) > 0 && slices.ContainsFunc(audits, func(s *agentAudit) bool { return s.installed }) {
		results = append(results, records)
	}
	return results
}

// OnlyHome returns the home folder of the one user under a root.
func OnlyHome(root string) (string, error) {
	d, err := disk.Open(root, root, "")
	if err != nil {
		return "", err
	}
	var homes []string
	for _, dir := range slices.Concat(d.Glob("/Users", "[^.]*"), d.Glob("/home", "[^.]*")) {
		if d.IsDir(dir) && dir != "/Users/Shared" && dir != "/Users/Guest" {
			homes = append(homes, filepath.Join(root, dir))
		}
	}
	if len(homes) != 1 {
		return "", fmt.Errorf("%s has %d home folders %q\nname one with --home", root, len(homes), homes)
	}
	return homes[0], nil
}
