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
//   - It means the same to sh, bash and zsh.
//   - It stands in braces, because Cursor appends the payload to it as a here-document.
//   - It holds no //, /* or */, which Cursor takes for comments even inside a string.
//   - It holds no $NAME or ${NAME}, which Gemini CLI replaces before a shell sees them. ${NAME-} is safe.
func (h Hook) command(agent agents.Name) string {
	words := []string{quote(filepath.ToSlash(h.Program)), "hook", "--harness", string(agent)}
	for _, arg := range h.Args {
		if arg == "" || strings.Trim(arg, "-abcdefghijklmnopqrstuvwxyz") != "" {
			arg = quote(arg)
		}
		words = append(words, arg)
	}
	ending := failOpen(agent)
	if h.FailClosed {
		ending = failClosed(agent)
	}
	return "{ " + strings.Join(words, " ") + " " + ending + "; }"
}

// Both endings leave exit 0, exit 2 and the two streams alone. Any other code means that the gate did not run, and
// the agents disagree on what to do then, so it becomes 0 or 2.
const endingStart = `|| { [ $? = 2 ] `

func failOpen(agent agents.Name) string {
	return endingStart + `&& exit 2; (umask 077; PATH=/usr/bin:/bin:${PATH-}; ` +
		`case ${XDG_STATE_HOME-} in [/]*) d=${XDG_STATE_HOME-};; *) d=${HOME:?}/.local/state;; esac; ` +
		`mkdir -p "${d-}/floorgate" && date -u '+` + counterVersion + ` %Y-%m-%dT%H:%M:%SZ ` + string(agent) + `' ` +
		`>>"${d-}/floorgate/` + counterName + `") 2>/dev/null; exit 0; }`
}

func failClosed(agent agents.Name) string {
	const reason = "floorgate: refused because the gate could not run. Ask the user to install it again."
	if format := agent.Agent().Layout.RefusalFormat; format != "" {
		return endingStart + `|| echo '` + fmt.Sprintf(format, reason) + `'; exit 2; }`
	}
	return endingStart + `|| echo '` + reason + `' >&2; exit 2; }`
}

// quote also parts a dollar or a star from its neighbours, because agents look for them even inside quotes.
func quote(text string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`, `*`, `'\*'`).Replace(text) + "'"
}
