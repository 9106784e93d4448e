package audit

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

// A user is one home folder.
type user struct {
	name, home string
	// suffix follows the subjects of their results. It is empty for you, and for a machine's only user.
	suffix string
	// isYou says that they run the audit, and isSpare that theirs is root's home, beside those of people.
	isYou, isSpare bool
	// closed says that their files are not for the one who audits to read, and unread why their home cannot be looked at.
	closed bool
	unread error

	view *auditor
	// unreadAtStart are their shells' start-up files that could not be read.
	unreadAtStart []disk.Unread
	// agents holds the audits of those that are installed.
	agents []*agentAudit
	// stateFolders are where the wired gates keep their records.
	stateFolders []string
}

func (y *You) on(d *disk.Disk) *pack.Collector {
	c := &pack.Collector{Root: y.User == 0, Environment: map[string]string{}}
	if home, ok := d.OnDisk(y.Home); ok && y.Home != "" && home != "/" && d.IsDir(home) {
		c.Home = home
	}
	if folder, ok := d.OnDisk(y.Folder); ok && y.Folder != "" && folder != "/" {
		c.Folder = folder
	}
	return c
}

// getenv keeps each answer, for a pack.
func (v *survey) getenv(name string) string {
	known := v.header.Collector.Environment
	if you := v.options.You; you != nil && you.Getenv(name) != "" {
		known[name] = you.Getenv(name)
	}
	return known[name]
}

const accountsFile = "/etc/passwd"

func isRootsHome(home string) bool { return home == "/root" || home == "/var/root" }

// findUsers takes a home that is none of the machine's, as HOME names in a trial, for the only one.
func (v *survey) findUsers() {
	d, yours := v.machine, ""
	if v.header.Collector != nil {
		yours = v.header.Collector.Home
	}
	homes := []string{d.Home}
	if d.Home == "" {
		homes = v.homes()
		i := slices.IndexFunc(homes, func(home string) bool { return yours != "" && d.Real(home) == d.Real(yours) })
		if yours != "" && (i < 0 || d.Project != "") {
			homes = []string{yours}
		} else if yours != "" {
			homes[i] = yours
		}
	}
	people := slices.DeleteFunc(slices.Clone(homes), isRootsHome)
	for _, home := range homes {
		u := &user{name: path.Base(home), home: home, isYou: home == yours, isSpare: isRootsHome(home) && len(people) > 0}
		if u.isSpare || len(people) > 1 && !u.isYou {
			u.suffix = " for " + u.name
		}
		if d.Home == "" {
			d.AddHome(home)
		}
		_, u.unread = d.Locate(home)
		v.users = append(v.users, u)
	}
}

// homes lists the home folders, and those that may be there.
func (v *survey) homes() (homes []string) {
	d := v.machine.For("", "")
	candidates := slices.Concat(d.Glob("/Users", "[^.]*"), d.Glob("/home", "[^.]*"), []string{"/root", "/var/root"})
	accounts, _, err := d.Read(accountsFile, agents.MaxFile)
	d.NoteUnread(accountsFile, err)
	for line := range strings.Lines(string(accounts)) {
		if _, home := personIn(line); home != "" {
			candidates = append(candidates, home)
		}
	}
	for _, u := range d.TakeUnread() {
		candidates = append(candidates, u.Path)
	}
	nobodys := []string{"/Users/Shared", "/Users/Guest", "/Users/Public", "/Users/Default", "/Users/Default User", "/Users/All Users", "/home/lost+found"}
	seen := map[string]bool{}
	for _, home := range candidates {
		at, err := d.Locate(home)
		if !seen[at.Path] && !slices.Contains(nobodys, home) && !disk.Absent(err) && (err != nil || at.Info.IsDir() || home == accountsFile) {
			seen[at.Path], homes = true, append(homes, home)
		}
	}
	return homes
}

// personIn returns the user id and the home of a line of /etc/passwd, if it is a person's.
func personIn(line string) (id int, home string) {
	const firstPerson, nobody = 1000, 65534
	fields := strings.Split(strings.TrimSpace(line), ":")
	if len(fields) != 7 || !path.IsAbs(fields[5]) || path.Clean(fields[5]) == "/" || strings.HasSuffix(fields[6], "nologin") || strings.HasSuffix(fields[6], "false") {
		return 0, ""
	}
	if id, _ = strconv.Atoi(fields[2]); id < firstPerson || id == nobody {
		return 0, ""
	}
	return id, path.Clean(fields[5])
}

func (v *survey) auditUser(ctx context.Context, u *user) error {
	// The folders that hold the homes, and the list of accounts, stand among the users only if they cannot be read.
	if u.unread == nil && slices.Contains([]string{"/Users", "/home", accountsFile}, u.home) && v.machine.Home == "" && !u.isYou {
		u.unread = errUnlisted
	}
	m := &agents.Machine{Disk: v.machine.For(u.home, v.machine.Project), System: v.header.Machine.System, Processor: v.header.Machine.Processor}
	if u.isYou {
		m.Getenv = v.getenv
	}
	if v.gathered != nil {
		m.Readings = v.gathered.readings
	}
	if u.unread == nil {
		m.ReadStartupFiles()
		u.unreadAtStart = m.TakeUnread()
	}
	u.view = &auditor{survey: v, Machine: m.InProject(m.Project), user: u, chosen: true}
	if u.closed = v.header.Collector != nil && !v.header.Collector.Root && !u.isYou && !u.isReadable(); u.closed || u.unread != nil {
		return nil //nolint:nilerr // the report says that this home could not be read
	}
	projects := u.view.knownProjects()
	for _, agent := range v.options.Agents {
		s, err := u.view.auditAgent(ctx, agent, projects)
		if err != nil {
			return err
		}
		if s != nil {
			u.agents = append(u.agents, s)
		}
	}
	return nil
}

var errUnlisted = errors.New("the users in it cannot be listed")

func (u *user) isReadable() bool {
	if u.unread != nil || len(u.unreadAtStart) > 0 {
		return false
	}
	m := u.view.InProject("")
	return !slices.ContainsFunc(agents.All(), func(agent *agents.Agent) bool {
		s := agent.Read(m)
		s.Used()
		return len(m.TakeUnread()) > 0 || slices.ContainsFunc(s.Files, func(f *agents.File) bool { return f.Text == nil && f.Scope == agents.UserScope })
	})
}

// unreadHomes gives a result for each user who was not audited. That is no gap in an audit by an ordinary user of
// their own machine, who cannot be expected to read the others.
func (v *survey) unreadHomes(m *report.Machine) (results []verify.Result) {
	for _, u := range v.users {
		const fix = "Audit or collect as root, and on a Mac with Full Disk Access."
		switch {
		case u.closed && isRootsHome(u.home):
		case u.closed:
			m.Unread = append(m.Unread, u.name)
			results = append(results, verify.Skipped(verify.Installation, u.home, "these files are another user's, and could not be read. "+fix))
		case u.unread != nil:
			notes := agents.Notes{{Level: agents.Inconclusive, ID: "home.unreadable", Subject: u.home, Fix: fix,
				Detail: fmt.Sprintf("%s cannot be read, so an agent there may be unprotected: %v.", u.home, u.unread)}}
			results = append(results, verify.Unfinished(verify.Installation, u.home, "it cannot be read", findingsOf(notes)))
		}
	}
	return results
}
