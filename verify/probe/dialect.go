package probe

import (
	"fmt"
	"slices"
)

// Harness names a coding agent, and with it a dialect of the hook protocol.
type Harness string

// A dialect is how one agent calls a hook and reads its reply. Each has a file of its own.
type dialect struct {
	name    Harness
	payload func(Call) object
	read    func(Exit) reading
	// projectVariables hold the project's folder in the hook's environment.
	projectVariables []string
	// projectFrom says how a gate can learn the project, if not from the agent's own word.
	projectFrom func(Call) string
	// promptModes are the permission modes in which a question is sure to reach a person.
	promptModes []string
	// followsDirectory says that the hook starts where the command would run, and not where the agent began.
	followsDirectory bool
	// hereDocument says that the payload is appended to the hook's command, and not piped.
	hereDocument bool
}

var dialects = []dialect{claudeDialect, codexDialect, geminiDialect, cursorDialect, copilotDialect}

func (h Harness) dialect() dialect {
	if i := slices.IndexFunc(dialects, func(d dialect) bool { return d.name == h }); i >= 0 {
		return dialects[i]
	}
	return dialect{payload: Call.claudePayload, read: func(Exit) reading { return malformed(fmt.Sprintf("unknown harness %q", h)) }}
}

// Harnesses returns every harness.
func Harnesses() (all []Harness) {
	for _, d := range dialects {
		all = append(all, d.name)
	}
	return all
}

// ParseHarness returns the harness with the given name.
func ParseHarness(name string) (Harness, error) {
	if h := Harness(name); slices.Contains(Harnesses(), h) {
		return h, nil
	}
	return "", fmt.Errorf("unknown harness %q: choose one of %v", name, Harnesses())
}

// Prompts reports whether a question is sure to reach a person in the given
// permission mode. Where it is not, a gate has to refuse instead.
func (h Harness) Prompts(mode string) bool {
	return slices.Contains(h.dialect().promptModes, mode)
}
