package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// A project is a folder that some of a user's agents know of, or the working folder of the one who audits.
type project struct {
	path    string
	knownTo []agents.Name
	// isYours says that it is the working folder.
	isYours bool
}

// A projectList is all of a user's projects.
type projectList struct {
	all []*project
	// unread holds the files in which an agent may record more.
	unread map[agents.Name][]disk.Unread
}

// knownProjects asks every agent, since a project that one knows can switch another's hooks off.
func (a *auditor) knownProjects() (list projectList) {
	if a.Project != "" {
		return list
	}
	byPath := map[string]*project{}
	add := func(dir string) *project {
		if byPath[dir] == nil {
			byPath[dir] = &project{path: dir}
			list.all = append(list.all, byPath[dir])
		}
		return byPath[dir]
	}
	list.unread = map[agents.Name][]disk.Unread{}
	for _, agent := range agents.All() {
		for _, dir := range agent.Projects(a.Machine) {
			p := add(dir)
			p.knownTo = append(p.knownTo, agent.Name)
		}
		list.unread[agent.Name] = a.TakeUnread()
	}
	if a.user.isYou && a.header.Collector.Folder != "" {
		add(a.header.Collector.Folder).isYours = true
	}
	return list
}

func (a *auditor) in(p *project) *auditor {
	return &auditor{survey: a.survey, Machine: a.InProject(p.path), user: a.user, chosen: p.isYours}
}

// projectFindings is what an agent's projects add to its audit outside them.
type projectFindings struct {
	read, gone int
	notes      agents.Notes
	calls      []*wiredProgram
}

// auditAgent returns nil for an agent that this user does not have.
func (a *auditor) auditAgent(ctx context.Context, agent *agents.Agent, projects projectList) (*agentAudit, error) {
	s := a.read(agent)
	installed := s.Installed() && (!a.user.isSpare || s.Used())
	if s.noteUnread(a.TakeUnread()); installed || s.Notes.Has(agents.Inconclusive) && !a.user.isSpare {
		s.noteUnread(slices.Concat(a.user.unreadAtStart, projects.unread[agent.Name]))
		if err := s.run(ctx); err != nil {
			return nil, err
		}
		return s, s.auditProjects(ctx, projects.all)
	}
	// The working folder may have a hook for an agent that is not here, as on a build machine.
	if i := slices.IndexFunc(projects.all, func(p *project) bool { return p.isYours }); i >= 0 && !a.user.isSpare {
		return a.in(projects.all[i]).auditAgent(ctx, agent, projectList{})
	}
	return nil, nil
}

func (a *auditor) read(agent *agents.Agent) *agentAudit {
	a.TakeUnread()
	return &agentAudit{Settings: agent.Read(a.Machine), all: a}
}

// noteUnread keeps a file that could not be looked at from passing for one that is not there.
func (s *agentAudit) noteUnread(unread []disk.Unread) {
	for _, u := range unread {
		s.Notes.Add(agents.Inconclusive, "settings.unreadable", s.Show(u.Path),
			fmt.Sprintf("This path cannot be read: %v. What is there may hold the gate, or switch it off.", u.Err), "Make it readable, or check as a user who can read it.")
	}
}

func (s *agentAudit) auditProjects(ctx context.Context, projects []*project) error {
	outside := map[[2]string]agents.Level{}
	for _, n := range s.allNotes() {
		outside[[2]string{n.ID, n.Subject}] = n.Level
	}
	for _, p := range projects {
		if err := cmp.Or(ctx.Err(), s.Exhausted()); err != nil {
			return err
		}
		known := slices.Contains(p.knownTo, s.Agent.Name)
		switch at, err := s.Locate(p.path); {
		case err == nil && at.Info.IsDir():
			there := s.all.in(p).read(s.Agent)
			there.outside = s
			if !known && !slices.ContainsFunc(there.Files, func(f *agents.File) bool { return f.Scope == agents.ProjectScope }) {
				continue
			}
			there.noteUnread(there.TakeUnread())
			if err := there.run(ctx); err != nil {
				return err
			}
			s.addProject(there, outside, known)
		case !known:
		case err == nil || disk.Absent(err):
			s.projects.gone++
		default:
			s.projects.notes.Add(agents.Inconclusive, "project.unreadable", s.Show(p.path),
				fmt.Sprintf("The project %s cannot be read: %v. Its settings may switch the gate off.", s.Show(p.path), err),
				"Audit or collect as a user who can read it, and on a Mac with Full Disk Access.")
		}
	}
	return nil
}

// addProject takes what is worse in a project than outside it. In one where the agent has never been started, only
// a failure counts.
func (s *agentAudit) addProject(there *agentAudit, outside map[[2]string]agents.Level, known bool) {
	var worse agents.Notes
	for _, n := range there.allNotes() {
		if n.Level > outside[[2]string{n.ID, n.Subject}] && n.Level != agents.OK && n.ID != "settings.keys" && n.ID != "hook.project-only" {
			worse = append(worse, n)
		}
	}
	name, unheard := s.Show(there.Project), len(there.heard()) == 0
	s.projects.read++
	switch {
	case worse.Has(agents.Failed):
		worse.Add(agents.Failed, report.UnprotectedProject, name, fmt.Sprintf("In the project %s, %s is not protected.", name, s.Agent.Title), firstFix(worse))
	case !known:
		worse = slices.DeleteFunc(worse, func(n agents.Note) bool { return n.ID != "settings.unreadable" })
	case unheard && len(s.heard()) > 0:
		worse.Add(agents.Inconclusive, "project.unsettled", name, fmt.Sprintf("In the project %s nothing shows that %s is protected.", name, s.Agent.Title),
			"Audit that project with --project and --run, on the machine itself.")
	case !unheard && !there.Notes.Has(agents.Inconclusive):
		worse = slices.DeleteFunc(worse, func(n agents.Note) bool { return n.Level == agents.Inconclusive })
	}
	s.projects.notes, s.projects.calls = append(s.projects.notes, worse...), append(s.projects.calls, there.heardPrograms()...)
}

func (s *agentAudit) failsOnlyInProjects() bool {
	return s.projects.notes.Has(agents.Failed) && !s.notesOnWiring().Has(agents.Failed)
}

func firstFix(notes agents.Notes) string {
	return notes[slices.IndexFunc(notes, func(n agents.Note) bool { return n.Level == agents.Failed })].Fix
}

// projectsSeen says how far the search for projects went.
func (s *agentAudit) projectsSeen() (n agents.Notes) {
	if s.Project != "" {
		return nil
	}
	detail := fmt.Sprintf("Projects read for %s: %d.", s.Agent.Title, s.projects.read)
	if s.projects.gone > 0 {
		detail += fmt.Sprintf(" Projects that it knows of and that are not on the disk: %d.", s.projects.gone)
	}
	n.Add(agents.Unchecked, "project", "", detail+" The settings of any other project can switch the user's hooks off.", "")
	return n
}

func (s *agentAudit) heardPrograms() (programs []*wiredProgram) {
	for _, h := range s.heard() {
		programs = append(programs, h.wired)
	}
	return programs
}

// calls lists the programs that the agent is shown to call, in any project. If there is none, it lists those that
// the agent may yet be calling.
func (s *agentAudit) calls() (programs []*wiredProgram) {
	all := slices.Concat(s.projects.calls, s.heardPrograms())
	if len(all) == 0 {
		for _, h := range keep(s.candidates, func(h *hook) bool { return h.wired.called && h.Notes.Clear() }) {
			all = append(all, h.wired)
		}
	}
	for _, w := range s.all.wired {
		if slices.Contains(all, w) {
			programs = append(programs, w)
		}
	}
	return programs
}
