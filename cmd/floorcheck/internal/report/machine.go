package report

import (
	"errors"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/verify"
)

// A Machine says which of a report's results are about one computer, and how they belong together. It holds no
// status of its own, so it cannot disagree with them.
type Machine struct {
	Name string `json:"name"`
	// Source is the label before its results' subjects: the name of its pack or of its report.
	Source string    `json:"source,omitempty"`
	System string    `json:"system,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	// Pack is the digest of the pack that it was read from, if any, and Collector the version that wrote that.
	Pack      string `json:"pack,omitempty"`
	Collector string `json:"collector,omitempty"`
	// First is the index of its first result. Every other index counts from there.
	First int `json:"first_result"`
	Count int `json:"result_count"`
	// Agents lists only those that are installed.
	Agents   []Agent   `json:"agents,omitempty"`
	Programs []Program `json:"programs,omitempty"`
	// Unread names the users whose files the one who audited may not read.
	Unread []string `json:"unread_users,omitempty"`
}

// An Agent is one user's coding agent.
type Agent struct {
	User   string `json:"user,omitempty"`
	Name   string `json:"name"`
	Result int    `json:"result"`
	// Projects counts the projects that were read for it.
	Projects int `json:"projects,omitempty"`
	// OnlyProjectsFail says that it fails, though not outside those projects.
	OnlyProjectsFail bool `json:"only_projects_fail,omitempty"`
	// Calls holds the indexes of the programs that it calls, or may yet be shown to.
	Calls []int `json:"calls,omitempty"`
}

// A Program is what a hook starts.
type Program struct {
	Path    string `json:"path"`
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Results are those of its origin, its constants and its behaviour.
	Results []int `json:"results"`
}

// The ids of the findings that a machine's sentence is built on.
const (
	// CollectorsWord marks a result as taken from a pack's record of a run.
	CollectorsWord = "run.collector"
	// Admitted marks a pass under a page that lists known failures.
	Admitted = "page.known-failures"
	// UnprotectedProject has the project as its subject.
	UnprotectedProject = "project.unprotected"
	// NoAgent keeps a machine on which nothing was checked from hiding among those that pass.
	NoAgent = "agent.none"
)

// PackSubject is the subject of the results about a pack itself.
const PackSubject = "the pack"

// SetMachines makes this the report of an audit, if there are any.
func (r *Report) SetMachines(machines []Machine, auditor string) {
	if len(machines) > 0 {
		r.SchemaVersion, r.Machines, r.Auditor = versionWithMachines, machines, auditor
	}
}

// Add appends a machine and its results, and puts a label before their subjects.
func (r *Report) Add(label string, m Machine, results []verify.Result) {
	m.Source, m.First, m.Count = label, len(r.Results), len(results)
	for _, result := range results {
		if label != "" && result.Subject != "" {
			result.Subject = label + ": " + result.Subject
		} else if label != "" {
			result.Subject = label
		}
		r.Results = append(r.Results, result)
	}
	r.Machines = append(r.Machines, m)
}

func (r *Report) validateMachines() error {
	next := 0
	for _, m := range r.Machines {
		outside := func(i int) bool { return i < 0 || i >= m.Count }
		if m.First < next || m.Count < 1 || m.First > len(r.Results) || m.Count > len(r.Results)-m.First ||
			slices.ContainsFunc(m.Programs, func(p Program) bool { return slices.ContainsFunc(p.Results, outside) }) ||
			slices.ContainsFunc(m.Agents, func(a Agent) bool {
				return outside(a.Result) || slices.ContainsFunc(a.Calls, func(i int) bool { return i < 0 || i >= len(m.Programs) })
			}) {
			return errors.New("a machine names a result or a program that is not its own")
		}
		next = m.First + m.Count
	}
	return nil
}
