package policy

import (
	"path"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// A kind is one sort of executable configuration. An entry is a file, or a folder with all that is in it.
// A question mark stands for a space.
type kind struct {
	what     string
	anywhere edges.Words // in any folder; each starts with a dot
	home     edges.Words
	system   edges.Words
}

const (
	ownFiles   = "one of the gate's own files"
	gitFiles   = "a git hook or git's configuration"
	agentFiles = "an agent's settings, hooks or MCP servers"
	startFiles = "a shell's start-up file"
)

var kinds = [...]kind{{
	what: ownFiles, anywhere: ".floorgate/local.toml .floorgate/variants.toml",
	home: ".config/floorgate .local/state/floorgate",
}, {
	what: startFiles,
	home: ".profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .zshenv .zprofile .zshrc .zlogin .zlogout " +
		".kshrc .cshrc .tcshrc .login .xprofile .ssh/rc .oh-my-zsh/custom .config/fish .config/powershell .config/environment.d " +
		"Documents/PowerShell Documents/WindowsPowerShell",
	system: "/etc/profile /etc/profile.d /etc/bashrc /etc/bash.bashrc /etc/zshenv /etc/zprofile /etc/zshrc /etc/zlogin /etc/zsh /etc/fish /etc/environment",
}, {
	what: gitFiles, anywhere: ".git/hooks .git/config .git/config.worktree .husky .githooks",
	home: ".gitconfig .config/git/config .config/git/hooks", system: "/etc/gitconfig",
}, {
	what: agentFiles, anywhere: ".mcp.json .vscode/mcp.json", // and what each agent's description lists
}, {
	what:   "a launch agent or a service",
	home:   "Library/LaunchAgents .config/systemd/user .local/share/systemd/user .config/autostart",
	system: "/Library/LaunchAgents /Library/LaunchDaemons /etc/systemd/system /etc/systemd/user /etc/xdg/autostart /etc/init.d /etc/rc.local",
}, {
	what: "a crontab",
	system: "/etc/crontab /etc/anacrontab /etc/cron.d /etc/cron.hourly /etc/cron.daily /etc/cron.weekly /etc/cron.monthly /etc/periodic " +
		"/var/spool/cron /var/at/tabs /usr/lib/cron/tabs",
}}

// moved lists the variables that give a program's settings another folder, with the entries in it.
var moved = [...]struct {
	what, variable string
	entries        edges.Words
}{
	{startFiles, "ZDOTDIR", ".zshenv .zprofile .zshrc .zlogin .zlogout"},
	{startFiles, "XDG_CONFIG_HOME", "fish powershell"},
	{gitFiles, "XDG_CONFIG_HOME", "git/config git/hooks"},
}

// A place is an absolute path, as [plain] spells it, with what it is.
type place struct{ path, what string }

// allPlaces lists the places with a fixed path: the gate's own first, and last those that the policy adds.
func (j *judge) allPlaces() []place {
	if j.places != nil {
		return j.places
	}
	j.places = make([]place, 0, 128)
	for _, p := range append([]string{j.Own().Binary}, j.Own().Files...) {
		j.addResolved(p, ownFiles)
	}
	home := j.realHome()
	for _, k := range kinds {
		for entry := range k.home.All() {
			j.addInHome(home, strings.ReplaceAll(entry, "?", " "), k.what)
		}
		for entry := range k.system.All() {
			j.places = append(j.places, place{strings.ReplaceAll(entry, "?", " "), k.what})
		}
	}
	for _, agent := range agents.All() {
		j.addAgent(home, agent)
	}
	for _, m := range moved {
		if dir := j.Getenv(m.variable); dir != "" {
			for entry := range m.entries.All() {
				j.addResolved(dir+"/"+entry, m.what)
			}
		}
	}
	return j.places
}

// addAgent adds an agent's files in the home, in the folder to which a variable has moved them, and system-wide.
func (j *judge) addAgent(home string, agent *agents.Agent) {
	for _, entry := range agent.Executable.InHome {
		j.addInHome(home, entry, agentFiles)
	}
	for _, entry := range append(agent.Executable.InFolder, path.Join(path.Dir(agent.Layout.UserFile), agents.FallbackName)) {
		j.addInHome(home, agent.Folder+"/"+entry, agentFiles)
		if agent.FolderVariable != "" && j.Getenv(agent.FolderVariable) != "" {
			j.addResolved(agent.MovedFolder(j.Getenv(agent.FolderVariable))+"/"+entry, agentFiles)
		}
	}
	j.places = append(j.places, place{agent.System.Linux, agentFiles}, place{agent.System.Mac, agentFiles})
}

// entriesAnywhere lists the files and folders that count in any folder. Their paths are relative.
var entriesAnywhere = sync.OnceValue(func() (entries []place) {
	for _, k := range kinds {
		for entry := range k.anywhere.All() {
			entries = append(entries, place{entry, k.what})
		}
	}
	for _, agent := range agents.All() {
		for _, entry := range append(agent.Executable.Anywhere, path.Join(path.Dir(agent.Layout.ProjectFile), agents.FallbackName)) {
			entries = append(entries, place{entry, agentFiles})
		}
	}
	return entries
})

// addInHome also adds where an entry leads, since many people link theirs into a repository of dotfiles.
func (j *judge) addInHome(home, entry, what string) {
	if j.Locator.Type(home+"/"+before(entry, "/")) == locate.Missing {
		j.places = append(j.places, place{plain(home + "/" + entry), what})
	} else {
		j.addResolved(home+"/"+entry, what)
	}
}

// addResolved adds a path as an entry of its folder, and as what it leads to if it is a link.
func (j *judge) addResolved(p, what string) {
	if p = j.Locator.Machine().Folder(p); p == "" {
		return
	}
	for _, spelling := range []string{p, p + "/"} {
		for _, t := range j.Locator.Resolve(fromRoot(), spelling) {
			if word.Exact(t.Path) && t.Path != "/dev/null" {
				j.places = append(j.places, place{plain(t.Path), what})
			}
		}
	}
}

func fromRoot() effect.Site { return effect.Site{Dirs: []string{"/"}} }

// realHome returns the home with its links resolved. A name stands in for one that is unknown, so that its
// places are still known in other homes.
func (j *judge) realHome() string {
	if j.home == "" {
		j.home = "/home/unknown"
		if path.IsAbs(j.Home) {
			j.home = j.Locator.Resolve(fromRoot(), j.Home+"/")[0].Path
		}
	}
	return strings.TrimSuffix(j.home, "/")
}

// plain drops the second names that macOS has for the root and for some folders in it.
func plain(p string) string {
	for _, alias := range []string{"/System/Volumes/Data/", "/private/"} {
		if len(p) > len(alias) && strings.EqualFold(p[:len(alias)], alias) {
			p = p[len(alias)-1:]
		}
	}
	return p
}
