package report

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

// AuditedMachines returns the report's machines. An audit of version 1 names none, so its one is worked out from
// its results, and called after its file.
func (r *Report) AuditedMachines(path string) []Machine {
	if len(r.Machines) > 0 || r.Tool.Command != "audit" || len(r.Results) == 0 {
		return r.Machines
	}
	m := Machine{Name: strings.TrimSuffix(filepath.Base(path), ".json"), Count: len(r.Results)}
	programAt := func(subject string) int {
		return slices.IndexFunc(m.Programs, func(p Program) bool { return p.Path == subject })
	}
	for i, result := range r.Results {
		if result.Kind == verify.Installation || result.Subject == "" {
			continue
		}
		if programAt(result.Subject) < 0 {
			m.Programs = append(m.Programs, Program{Path: result.Subject})
		}
		p := &m.Programs[programAt(result.Subject)]
		p.Results = append(p.Results, i)
	}
	for i, result := range r.Results {
		if result.Kind != verify.Installation || agents.Name(result.Subject).Agent() == nil || isSkipped(result) {
			continue
		}
		a := Agent{Name: result.Subject, Result: i}
		for _, f := range result.Findings {
			// A finding at a hook's place names its program, and another there says that the agent hears it.
			subject, digest, _ := strings.Cut(f.Detail, " sha256:")
			p := programAt(f.Subject)
			if f.ID == "program" && programAt(subject) >= 0 {
				p = programAt(subject)
				m.Programs[p].Digest = "sha256:" + digest
			}
			heard := func(e verify.Finding) bool {
				return e.ID == "evidence" && e.Status == verify.Pass && e.Subject == f.Subject
			}
			if p >= 0 && slices.ContainsFunc(result.Findings, heard) && !slices.Contains(a.Calls, p) {
				a.Calls = append(a.Calls, p)
			}
		}
		m.Agents = append(m.Agents, a)
	}
	return []Machine{m}
}
