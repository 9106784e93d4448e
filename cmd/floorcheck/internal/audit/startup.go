package audit

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// startupFiles are the user's shell start-up files, where aliases and variables are set.
var startupFiles = []string{".profile", ".bash_profile", ".bashrc", ".bash_aliases", ".config/fish/config.fish", ".zshenv", ".zprofile", ".zshrc"}

// A startupLine is one line of those, without its comment. They are searched and never run.
type startupLine struct {
	origin, text string
	// function names the function that the line is in.
	function string
}

var (
	lineComment   = regexp.MustCompile(`(^|\s)#.*`)
	functionStart = regexp.MustCompile(`^(?:function\s+([\w.-]+)|([\w.-]+)\s*\(\s*\))`)
	aliasStart    = regexp.MustCompile(`^(?:alias|abbr)\s+(?:-\S+\s+)*([\w.-]+)[= ]`)
	relevant      = regexp.MustCompile(`claude|codex|gemini|copilot|CLAUDE|CODEX|GEMINI|COPILOT|XDG_`)
)

func (m *machine) readStartup() (lines []startupLine) {
	for _, name := range startupFiles {
		text, _, _ := m.read(path.Join(m.home, name), maxSettings) // most are absent
		function := ""
		for i, line := range strings.Split(string(bytes.TrimPrefix(text, utf8Mark)), "\n") {
			line = strings.TrimRight(lineComment.ReplaceAllString(line, ""), " \t\r")
			if start := functionStart.FindStringSubmatch(line); start != nil {
				function = start[1] + start[2]
			}
			if relevant.MatchString(line) {
				lines = append(lines, startupLine{fmt.Sprintf("~/%s line %d", name, i+1), strings.TrimSpace(line), function})
			}
			if line == "end" || strings.HasSuffix(line, "}") && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
				function = ""
			}
		}
	}
	return lines
}

// defines returns the alias or function that the line is part of, or "".
func (l startupLine) defines() string {
	if alias := aliasStart.FindStringSubmatch(l.text); alias != nil {
		return alias[1]
	}
	return l.function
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

// variable returns what the user's programs get: this process's value if it is theirs, or else a start-up file's.
func (m *machine) variable(name string) setting {
	if name == "" {
		return setting{}
	}
	if m.Getenv != nil && m.Getenv(name) != "" {
		return setting{m.Getenv(name), "the environment"}
	}
	for _, line := range slices.Backward(m.startup) {
		if value, ok := line.assigns(name); ok && line.defines() == "" {
			return setting{value, line.origin}
		}
	}
	return setting{}
}

var (
	homePrefix   = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})(/|$)`)
	defaulted    = regexp.MustCompile(`^\$\{\w+:?[-=]([^{}]*)\}`)
	configPrefix = regexp.MustCompile(`^(\$XDG_CONFIG_HOME|\$\{XDG_CONFIG_HOME\})/`)
)

// pathVariable returns a variable that holds an absolute path, or "".
func (m *machine) pathVariable(name string) string {
	value := defaulted.ReplaceAllString(m.variable(name).value, "$1")
	if name != "XDG_CONFIG_HOME" && configPrefix.MatchString(value) {
		if config := m.pathVariable("XDG_CONFIG_HOME"); config != "" {
			value = configPrefix.ReplaceAllLiteralString(value, config+"/")
		}
	}
	if strings.ContainsAny(homePrefix.ReplaceAllString(value, ""), "$`") {
		return ""
	}
	if value = slashed(homePrefix.ReplaceAllLiteralString(value, m.home+"/")); !path.IsAbs(value) {
		return ""
	}
	return path.Clean(value)
}

// checkStartup looks for what switches hooks off from outside the settings.
func (s *survey) checkStartup() {
	c := s.client
	if moved := s.variable(c.variable); moved.value != "" && s.pathVariable(c.variable) == "" {
		s.notes.add(doubt, "settings.moved", moved.origin, c.variable+" moves the settings to a folder that cannot be worked out, so the wrong ones were read.",
			"Give it an absolute path.")
	}
	for _, name := range c.offVariables {
		if v := s.variable(name); truthy(v.value) {
			s.notes.add(fault, "off."+name, v.origin, fmt.Sprintf("With %s set, %s calls no hook.", name, c.title), "Unset it.")
		}
	}
	for _, line := range s.startup {
		name, cause := line.defines(), c.bypassIn(line)
		switch {
		case name == "" || cause == "":
		case slices.Contains(c.programs, name):
			s.notes.add(fault, "off.alias", line.origin, fmt.Sprintf("The command %s is redefined with %s, which leaves the audited hooks out.", name, cause), "Remove that from the definition.")
		default:
			s.notes.add(warning, "off.alias", line.origin, fmt.Sprintf("An alias or function starts %s with %s, which leaves the audited hooks out.", c.title, cause), "Remove that from the definition.")
		}
	}
}

var userSources = regexp.MustCompile(`--setting-sources[ =]['"]?[\w,]*\buser\b`)

// bypassIn names the flag or variable with which a line starts the client.
func (c *client) bypassIn(line startupLine) string {
	if !strings.Contains(line.text, c.programs[0]) {
		return ""
	}
	for _, flag := range c.offFlags {
		given := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(flag), " ", "[ =]") + `($|[^\w-])`).MatchString(line.text)
		if given && (flag != "--setting-sources" || !userSources.MatchString(line.text)) {
			return flag
		}
	}
	for _, name := range c.offVariables {
		if value, _ := line.assigns(name); truthy(value) {
			return name
		}
	}
	if _, ok := line.assigns(c.variable); ok && c.variable != "" {
		return c.variable
	}
	return ""
}
