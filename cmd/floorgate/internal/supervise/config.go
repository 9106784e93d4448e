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

// withSettings returns env with settings that apply as if they were given with git -c. It uses
// GIT_CONFIG_PARAMETERS and not GIT_CONFIG_KEY_0: some agents remove variables with KEY in their name, and git
// then fails on the GIT_CONFIG_COUNT that is left.
func withSettings(env []string, settings ...setting) []string {
	const variable = "GIT_CONFIG_PARAMETERS"
	text := getVariable(env, variable)
	for _, s := range settings {
		text += " " + quote.Word(s.section+"."+s.subsection+"."+s.name) + "=" + quote.Word(s.value)
	}
	return withVariables(env, variable+"="+strings.TrimSpace(text))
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

func getVariable(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// withVariables returns env with each NAME=VALUE set, and each bare NAME removed.
func withVariables(env []string, changes ...string) []string {
	env = slices.Clone(env)
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		if env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }); sets {
			env = append(env, change)
		}
	}
	return env
}
