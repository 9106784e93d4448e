package agents

import (
	"bytes"
	"fmt"
	"maps"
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
	// number counts from zero. opens and closes say that a function starts or ends on the line.
	number        int
	opens, closes bool
}

// ReadStartupFiles adds the variables and aliases that the user's shells set. The files are searched and never run.
func (m *Machine) ReadStartupFiles() {
	names := []string{"XDG_"}
	for _, name := range Names() {
		names = append(names, string(name), strings.ToUpper(string(name)))
	}
	relevant := compiled(strings.Join(names, "|"))
	m.asked = map[string]bool{}
	for _, name := range []string{".profile", ".bash_profile", ".bashrc", ".bash_aliases", ".config/fish/config.fish", ".zshenv", ".zprofile", ".zshrc"} {
		p := path.Join(m.Home, name)
		text, _, err := m.read(p, MaxFile, AsStartupFile)
		m.NoteUnread(p, err)
		for _, line := range startupLines(text) {
			if relevant.MatchString(line.text) {
				line.origin = fmt.Sprintf("%s line %d", m.Show(p), line.number+1)
				m.startup = append(m.startup, line)
			}
		}
	}
}

func startupLines(file []byte) (lines []startupLine) {
	var (
		comment       = compiled(`(^|\s)#.*`)
		functionStart = compiled(`^(?:function\s+([\w.-]+)|([\w.-]+)\s*\(\s*\))`)
		aliasStart    = compiled(`^\s*(?:alias|abbr)\s+(?:-\S+\s+)*([\w.-]+)[= ]`)
	)
	function := ""
	for i, text := range strings.Split(strings.TrimPrefix(string(file), byteOrderMark), "\n") {
		text = strings.TrimRight(comment.ReplaceAllString(text, ""), " \t\r")
		start := functionStart.FindStringSubmatch(text)
		if start != nil {
			function = start[1] + start[2]
		}
		line := startupLine{text: strings.TrimSpace(text), defines: function, number: i, opens: start != nil}
		if alias := aliasStart.FindStringSubmatch(text); alias != nil {
			line.defines = alias[1]
		}
		if text == "end" || strings.HasSuffix(text, "}") && !strings.HasPrefix(text, " ") && !strings.HasPrefix(text, "\t") {
			line.closes, function = function != "", ""
		}
		lines = append(lines, line)
	}
	return lines
}

// StartupOutline returns a start-up file that says the same to this package, line for line. It holds only the lines
// that set one of the variables or that switch hooks off, each passed through hide.
func StartupOutline(file []byte, variables []string, hide func(string) string) []byte {
	var outline []byte
	all := All()
	for _, line := range startupLines(file) {
		needed := line.defines != "" && slices.ContainsFunc(all, func(a *Agent) bool { return a.bypassIn(line) != "" })
		for _, name := range variables {
			_, assigns := line.assigns(name)
			needed = needed || assigns && line.defines == ""
		}
		text := ""
		switch {
		case needed && line.defines != "" && !line.opens && !line.closes:
			text = " " + hide(line.text)
		case needed:
			text = hide(line.text)
		case line.opens && line.closes:
			text = hide(line.defines) + "() { :; }"
		case line.opens:
			text = hide(line.defines) + "() {"
		case line.closes:
			text = "}"
		}
		outline = append(outline, text+"\n"...)
	}
	return append(bytes.TrimRight(outline, "\n"), '\n')
}

// AskedVariables lists the variables that the rules have looked for so far.
func (m *Machine) AskedVariables() []string { return slices.Sorted(maps.Keys(m.asked)) }

// assigns returns the value that the line gives a variable.
func (l startupLine) assigns(name string) (string, bool) {
	if !strings.Contains(l.text, name) {
		return "", false
	}
	found := compiled(`(?:\b` + name + `=|^set\s+(?:-\w+\s+)+` + name + `\s+)((?:"[^"]*"|'[^']*'|[^\s;"'])*)`).FindStringSubmatch(l.text)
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
	if m.asked != nil {
		m.asked[name] = true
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
		homePrefix   = compiled(`^(~|\$HOME|\$\{HOME\})(/|$)`)
		defaulted    = compiled(`^\$\{\w+:?[-=]([^{}]*)\}`)
		configPrefix = compiled(`^(\$XDG_CONFIG_HOME|\$\{XDG_CONFIG_HOME\})/`)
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
		given := compiled(`(^|[\s='"{,])` + strings.ReplaceAll(regexp.QuoteMeta(flag), " ", "[ =]") + `($|[^\w-])`).MatchString(commandLine)
		if given && (flag != "--setting-sources" || !found(`--setting-sources[ =]['"]?[\w,]*\buser\b`, commandLine)) {
			return flag
		}
	}
	return ""
}
