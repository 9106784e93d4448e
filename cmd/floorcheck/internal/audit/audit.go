// Package audit establishes whether the coding agents on a machine are protected by a gate.
//
// For each user (users.go) and agent it reads the settings as that agent does (agent.go), in each project
// (projects.go). It finds the program behind each hook and follows the command around it on paper (inspect.go), and
// looks for evidence that the program works (behaviour.go). It writes nothing, and runs nothing unless asked to.
//
// A pack is a record of that same reading (collect.go), and its audit replays the record.
package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Options say what to audit, and against what.
type Options struct {
	// Root, Home and Project are folders of this machine. Without a home every user is audited, and without a project
	// every project that their agents know of.
	Root, Home, Project string
	// You is nil unless the root is the live machine of the one who audits.
	You *You
	// Name, if set, replaces the machine's own.
	Name   string
	Agents []*agents.Agent

	Page     *published.Page
	PageFile origin.File
	// PageGiven says that the user named the page, so that every gate has to carry its edges.
	PageGiven bool
	Trust     origin.Trust
	// Version is this floorcheck's, and BuiltWith holds the digests of the gates that were built together with it.
	Version   string
	BuiltWith []string

	// Run sends canaries through each hook, and has HoldToPage run each gate that carries edges.
	Run        bool
	HoldToPage func(context.Context, check.Config) (check.Outcome, error)
	// Scratch is where the canaries' state goes, if not in the usual place.
	Scratch string
	Now     time.Time

	// gates, if set, is shared by the audits of several machines.
	gates *gateCache
}

// You are the user who audits a live machine.
type You struct {
	// Home and Folder are your home and your working folder. Either may be empty.
	Home, Folder string
	Getenv       func(string) string
	// User is your user id.
	User int
}

// A Report is what an audit found.
type Report struct {
	// Results has one result for each agent of each user, then three for each wired program, then one for each
	// user's records.
	Results []verify.Result
	// Inputs are the files that the results rest on, by their paths on the audited machine.
	Inputs  []verify.Input
	Machine report.Machine
	// Closing says in plain sentences who is protected.
	Closing string
	// Read says where on this machine the files lie that were read.
	Read []string
}

// A survey is the state of the audit of one machine.
type survey struct {
	options Options
	machine *disk.Disk
	// header says what is known of the machine besides its files. A collection fills it in, and a pack brings it.
	header pack.Header
	users  []*user

	inputs []verify.Input
	listed map[string]bool
	// programFiles holds each file that was inspected, by its real path.
	programFiles map[string]*programFile
	wired        []*wiredProgram
	scratch      *probe.Scratch
	// ran holds what was run in this audit.
	ran pack.Run
	// gathered is nil unless a pack is being made.
	gathered *gathering
}

// An auditor looks at the machine as one user does from one project, or from none.
type auditor struct {
	*survey
	*agents.Machine
	user *user
	// chosen says that whoever audits named the project or stands in it, so that --run may start its hooks.
	chosen bool
}

// Audit examines a machine or a copy of one.
func Audit(ctx context.Context, o Options) (Report, error) {
	v, snapshot, err := open(o)
	if err != nil {
		return Report{}, err
	}
	found, err := v.run(ctx)
	for p, e := range snapshot.Entries {
		if e.Contents != nil {
			found.Read = append(found.Read, v.machine.Host(p))
		}
	}
	return found, err
}

func open(o Options) (*survey, *disk.Snapshot, error) {
	d, err := disk.Open(o.Root, o.Home, o.Project)
	if err != nil {
		return nil, nil, err
	}
	v := newSurvey(o, d, pack.Header{Tool: o.Version, Gates: o.BuiltWith, Time: o.Now.UTC().Truncate(time.Second), Machine: identify(d, o)})
	if o.You != nil {
		v.header.Collector = o.You.on(d)
	}
	v.inputs = []verify.Input{{Role: "root", Name: o.Root}}
	return v, d.Record(), nil
}

func newSurvey(o Options, d *disk.Disk, header pack.Header) *survey {
	o.gates = cmp.Or(o.gates, &gateCache{})
	return &survey{options: o, machine: d, header: header, listed: map[string]bool{}, programFiles: map[string]*programFile{}}
}

func (v *survey) run(ctx context.Context) (Report, error) {
	defer v.removeScratch()
	for _, in := range []verify.Input{{Role: "home", Name: v.machine.Home}, {Role: "project", Name: v.machine.Project}} {
		if in.Name != "" {
			v.inputs = append(v.inputs, in)
		}
	}
	v.findUsers()
	for _, u := range v.users {
		if err := cmp.Or(v.auditUser(ctx, u), ctx.Err(), v.machine.Exhausted()); err != nil {
			return Report{}, err
		}
	}
	return v.report(), nil
}

func (v *survey) removeScratch() {
	if v.scratch != nil {
		_ = v.scratch.Close() // what cannot be removed changes no verdict
	}
}

// record lists a file among the inputs, once.
func (v *survey) record(role string, at disk.Place, contents []byte) {
	if !v.listed[at.Path] {
		v.listed[at.Path] = true
		v.inputs = append(v.inputs, verify.Input{Role: role, Name: at.Path, Digest: cmp.Or(at.Original, digestOf(contents))})
	}
}

func digestOf(contents []byte) string { return verify.NewInput("", "", contents).Digest }

func (v *survey) report() Report {
	h := v.header
	r := Report{Machine: report.Machine{Name: h.Machine.Host, System: h.Machine.Release, Time: h.Time}, Closing: v.closing()}
	var records []verify.Result
	for _, u := range v.users {
		records = append(records, v.reportUser(&r, u)...)
	}
	for _, agent := range v.options.Agents {
		if !slices.ContainsFunc(r.Machine.Agents, func(a report.Agent) bool { return a.Name == string(agent.Name) }) {
			r.Results = append(r.Results, verify.Skipped(verify.Installation, string(agent.Name), agent.Title+" is not installed"))
		}
	}
	for _, w := range v.wired {
		n := len(r.Results)
		r.Machine.Programs = append(r.Machine.Programs, report.Program{Path: w.subject, Version: w.version, Digest: w.digest, Results: []int{n, n + 1, n + 2}})
		r.Results = append(r.Results, w.origin, w.constants, w.behaviour())
	}
	if len(v.wired) == 0 {
		r.Results = append(r.Results, verify.Skipped(verify.Behaviour, "", "no hook starts a program that could be tested"))
	}
	r.Results, r.Inputs = slices.Concat(r.Results, records, v.unreadHomes(&r.Machine)), v.inputs
	if len(r.Machine.Agents) == 0 {
		notes := agents.Notes{{Level: agents.Inconclusive, ID: report.NoAgent, Detail: "No coding agent was found, so this audit established nothing.",
			Fix: "Check that the audit covered the right machine and users."}}
		r.Results = append(r.Results, verify.Unfinished(verify.Installation, "", "no agent was found", findingsOf(notes)))
	}
	return r
}

// reportUser adds a user's agents, and returns the result for their records if there is anything to say.
func (v *survey) reportUser(r *Report, u *user) []verify.Result {
	if len(u.agents) == 0 {
		return nil
	}
	records := u.view.records()
	for _, s := range u.agents {
		result := s.conclude()
		if len(records.Findings) == 0 && len(u.stateFolders) > 0 && result.Status == verify.Pass {
			result.Summary += "; " + records.Summary
		}
		agent := report.Agent{User: u.name, Name: string(s.Agent.Name), Result: len(r.Results), Projects: s.projects.read, OnlyProjectsFail: s.failsOnlyInProjects()}
		for _, w := range s.calls() {
			agent.Calls = append(agent.Calls, slices.Index(v.wired, w))
		}
		r.Results, r.Machine.Agents = append(r.Results, result), append(r.Machine.Agents, agent)
	}
	if len(records.Findings) == 0 {
		return nil
	}
	return []verify.Result{records}
}
