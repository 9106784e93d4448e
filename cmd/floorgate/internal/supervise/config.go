package supervise

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// A setting is one line of git configuration.
type setting struct{ section, subsection, name, value string }

// withSettings returns env with settings that rank as git -c does. Their variable is
// GIT_CONFIG_PARAMETERS, because an agent that hides variables named like secrets would drop
// GIT_CONFIG_KEY_0 and leave git with a count that it rejects.
func withSettings(env []string, settings ...setting) []string {
	const variable = "GIT_CONFIG_PARAMETERS"
	text := lookup(env, variable)
	for _, s := range settings {
		text += " " + quote.Word(s.section+"."+s.subsection+"."+s.name) + "=" + quote.Word(s.value)
	}
	return with(env, variable+"="+strings.TrimSpace(text))
}

// includeFor returns the settings that apply a configuration file to one repository and its worktrees
// alone. Other repositories, such as those that a test suite makes, stay as they are.
func includeFor(gitDir, file string) []setting {
	pattern := "gitdir:" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(gitDir)
	return []setting{{"includeIf", pattern, "path", file}, {"includeIf", pattern + "/worktrees/*", "path", file}}
}

func writeConfig(path string, settings []setting) error {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	var text strings.Builder
	for _, s := range settings {
		if s.subsection != "" {
			s.section += ` "` + escape(s.subsection) + `"`
		}
		fmt.Fprintf(&text, "[%s]\n\t%s = \"%s\"\n", s.section, s.name, escape(s.value))
	}
	return os.WriteFile(path, []byte(text.String()), 0o600)
}

func lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// with returns env with each NAME=VALUE set, and each bare NAME removed.
func with(env []string, changes ...string) []string {
	env = slices.Clone(env)
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		if env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }); sets {
			env = append(env, change)
		}
	}
	return env
}
