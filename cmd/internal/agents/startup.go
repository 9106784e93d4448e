package agents

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// A startupLine is one line of a shell's start-up file, without its comment.
type startupLine struct {
	origin, text string
	// defines names the alias or function that the line is part of, if any.
	defines string
}

// ReadStartupFiles adds the variables and aliases that the user's shells set. The files are searched and never run.
func (m *Machine) ReadStartupFiles() {
	names := []string{"XDG_"}
	for _, name := range Names() {
		names = append(names, string(name), strings.ToUpper(string(name)))
	}
	var (
		relevant      = regexp.MustCompile(strings.Join(names, "|"))
		comment       = regexp.MustCompile(`(^|\s)#.*`)
		functionStart = regexp.MustCompile(`^(?:function\s+([\w.-]+)|([\w.-]+)\s*\(\s*\))`)
		aliasStart    = regexp.MustCompile(`^\s*(?:alias|abbr)\s+(?:-\S+\s+)*([\w.-]+)[= ]`)
	)
	for _, name := range []string{".profile", ".bash_profile", ".bashrc", ".bash_aliases", ".config/fish/config.fish", ".zshenv", ".zprofile", ".zshrc"} {
		text, _, _ := m.Read(path.Join(m.Home, name), MaxFile) // most are absent
		function := ""
		for i, line := range strings.Split(strings.TrimPrefix(string(text), byteOrderMark), "\n") {
			line = strings.TrimRight(comment.ReplaceAllString(line, ""), " \t\r")
			if start := functionStart.FindStringSubmatch(line); start != nil {
				function = start[1] + start[2]
			}
			if relevant.MatchString(line) {
				kept := startupLine{fmt.Sprintf("~/%s line %d", name, i+1), strings.TrimSpace(line), function}
				if alias := aliasStart.FindStringSubmatch(line); alias != nil {
					kept.defines = alias[1]
				}
				m.startup = append(m.startup, kept)
			}
			if line == "end" || strings.HasSuffix(line, "}") && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
				function = ""
			}
		}
	}
}

// assigns returns the value that the line gives a variable.
func (l startupLine) assigns(name string) (string, bool) {
	if !strings.Contains(l.text, name) {
		return "", false
	}
	found := regexp.MustCompile(`(?:\b` + name + `=|^set\s+(?:-\w+\s+)+` + name + `\s+)((?:"[^"]*"|'[^']*'|[^\s;"'])*)`).FindStringSubmatch(l.text)
	if found == nil {
		return "", false
	}
	return strings.NewReplacer(`"`, "", "'", "").Replace(found[1]), true
}

// A setting is a variable's value, and where it was found.
type setting struct{ value, origin string }

const environment = "the environment"

// variable returns what the user's programs get: this process's value if it is theirs, or else a start-up file's.
func (m *Machine) variable(name string) setting {
	if name == "" {
		return setting{}
	}
	if m.Getenv != nil && m.Getenv(name) != "" {
		return setting{m.Getenv(name), environment}
	}
	for _, line := range slices.Backward(m.startup) {
		if value, ok := line.assigns(name); ok && line.defines == "" {
			return setting{value, line.origin}
		}
	}
	return setting{}
}

// PathVariable returns a variable that holds an absolute path, or "".
func (m *Machine) PathVariable(name string) string {
	var (
		homePrefix   = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})(/|$)`)
		defaulted    = regexp.MustCompile(`^\$\{\w+:?[-=]([^{}]*)\}`)
		configPrefix = regexp.MustCompile(`^(\$XDG_CONFIG_HOME|\$\{XDG_CONFIG_HOME\})/`)
	)
	if value := disk.Slashed(m.variable(name).value); m.variable(name).origin == environment && path.IsAbs(value) {
		return path.Clean(value)
	}
	value := defaulted.ReplaceAllString(m.variable(name).value, "$1")
	if name != "XDG_CONFIG_HOME" && configPrefix.MatchString(value) {
		if config := m.PathVariable("XDG_CONFIG_HOME"); config != "" {
			value = configPrefix.ReplaceAllLiteralString(value, config+"/")
		}
	}
	if strings.ContainsAny(homePrefix.ReplaceAllString(value, ""), "$`") {
		return ""
	}
	if value = disk.Slashed(homePrefix.ReplaceAllLiteralString(value, m.Home+"/")); !path.IsAbs(value) {
		return ""
	}
	return path.Clean(value)
}

// checkEnvironment looks for what switches hooks off from outside the settings.
func (s *Settings) checkEnvironment() {
	a := s.Agent
	if moved := s.variable(a.FolderVariable); moved.value != "" && s.PathVariable(a.FolderVariable) == "" {
		s.Notes.Add(Inconclusive, "settings.moved", moved.origin, a.FolderVariable+" moves the settings to a folder that cannot be worked out, so the wrong ones were read.",
			"Give it an absolute path.")
	}
	for _, name := range a.OffVariables {
		if v := s.variable(name); truthy(v.value) && !a.ManagedHooksAlwaysRun {
			s.Notes.Add(Failed, "off."+name, v.origin, fmt.Sprintf("With %s set, %s calls no hook.", name, a.Title), "Unset it.")
		}
	}
	for _, line := range s.startup {
		name, cause := line.defines, a.bypassIn(line)
		switch {
		case name == "" || cause == "":
		case slices.Contains(a.Programs, name):
			s.Notes.Add(Failed, "off.alias", line.origin, fmt.Sprintf("The command %s is redefined with %s, which leaves the audited hooks out.", name, cause), "Remove that from the definition.")
		default:
			s.Notes.Add(Warning, "off.alias", line.origin, fmt.Sprintf("An alias or function starts %s with %s, which leaves the audited hooks out.", a.Title, cause), "Remove that from the definition.")
		}
	}
}

// bypassIn names the flag or variable with which a line starts the agent.
func (a *Agent) bypassIn(line startupLine) string {
	if !strings.Contains(line.text, a.Programs[0]) {
		return ""
	}
	if flag := a.OffFlagIn(line.text); flag != "" {
		return flag
	}
	for _, name := range slices.Concat(a.OffVariables, a.UserOffVariables) {
		if value, _ := line.assigns(name); truthy(value) {
			return name
		}
	}
	if _, ok := line.assigns(a.FolderVariable); ok && a.FolderVariable != "" {
		return a.FolderVariable
	}
	return ""
}

// OffFlagIn returns a flag in a command line with which the agent skips the user's hooks, or "".
func (a *Agent) OffFlagIn(commandLine string) string {
	for _, flag := range a.OffFlags {
		given := found(`(^|[\s='"{,])`+strings.ReplaceAll(regexp.QuoteMeta(flag), " ", "[ =]")+`($|[^\w-])`, commandLine)
		if given && (flag != "--setting-sources" || !found(`--setting-sources[ =]['"]?[\w,]*\buser\b`, commandLine)) {
			return flag
		}
	}
	return ""
}
