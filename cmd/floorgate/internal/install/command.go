package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// A Hook is the gate as one settings file calls it.
type Hook struct {
	File       string
	Program    string
	Args       []string // what follows the word "hook"
	FailClosed bool
}

// command returns the shell command that runs the hook for an agent. Its text has to suit every agent, because some
// load another's settings:
//   - It is short, because agents show it beside a refusal.
//   - It means the same to sh, bash and zsh.
//   - It stands in braces, because Cursor appends the payload to it as a here-document.
//   - It holds no //, /* or */, which Cursor takes for comments even inside a string.
//   - It holds no $NAME or ${NAME}, which Gemini CLI replaces before a shell sees them. ${NAME-} is safe.
func (h Hook) command(agent agents.Name, fallback string) string {
	words := []string{quote(filepath.ToSlash(h.Program)), "hook", "--harness", string(agent)}
	for _, arg := range h.Args {
		words = append(words, quote(arg))
	}
	ending := fallbackStart + fallback + fallbackEnd(agent)
	if h.FailClosed {
		ending = failClosed(agent)
	}
	return "{ " + strings.Join(words, " ") + " " + ending + "; }"
}

// Both endings leave exit 0, exit 2 and the two streams alone. Any other code means that the gate did not run, and
// the agents disagree on what to do then, so it becomes 0 or 2. No fallback script can undo a refusal by the gate.
const (
	endingStart   = `|| { [ $? `
	fallbackStart = endingStart + `!= 2 ] && /bin/sh `
)

func fallbackEnd(agent agents.Name) string { return " " + string(agent) + " || exit 2; }" }

func failClosed(agent agents.Name) string {
	const reason = "floorgate: refused because the gate could not run. Ask the user to install it again."
	if format := agent.Agent().Layout.RefusalFormat; format != "" {
		return endingStart + `= 2 ] || echo '` + fmt.Sprintf(format, reason) + `'; exit 2; }`
	}
	return endingStart + `= 2 ] || echo '` + reason + `' >&2; exit 2; }`
}

// quote leaves a plain word as it is. It parts a dollar or a star from its neighbours, because agents look for them even inside quotes.
func quote(text string) string {
	if text != "" && strings.Trim(text, "-_./0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return text
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`, `*`, `'\*'`).Replace(text) + "'"
}
