package install

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// A Hook is the gate as one settings file calls it.
type Hook struct {
	File       string
	Program    string
	Args       []string // what follows the word "hook"
	FailClosed bool
}

// What follows the gate's arguments in an installed command. Both endings leave exit 0, exit 2 and the two
// streams alone. Any other code means that the gate did not run, and the agents disagree on what to do
// then, so it becomes 0 or 2. The text must mean the same to sh, bash and zsh. Gemini CLI replaces $NAME and
// ${NAME} in its settings before a shell sees them, but not ${NAME-} or ${NAME:?}.
const (
	endingStart = `|| { [ $? = 2 ] `
	failClosed  = endingStart + `|| echo 'floorgate: refused because the gate could not run. Ask the user to install it again.' >&2; exit 2; }`
)

func failOpen(agent harness.Name) string {
	return endingStart + `&& exit 2; (umask 077; PATH=/usr/bin:/bin:${PATH-}; ` +
		`case ${XDG_STATE_HOME-} in /*) d=${XDG_STATE_HOME-};; *) d=${HOME:?}/.local/state;; esac; ` +
		`mkdir -p "${d-}/floorgate" && date -u '+` + counterVersion + ` %Y-%m-%dT%H:%M:%SZ ` + string(agent) + `' ` +
		`>>"${d-}/floorgate/` + counterName + `") 2>/dev/null; exit 0; }`
}

// command returns the shell command that runs the hook for an agent.
func (h Hook) command(agent harness.Name) string {
	words := []string{quote(filepath.ToSlash(h.Program)), "hook", "--harness", string(agent)}
	for _, arg := range h.Args {
		if arg == "" || strings.Trim(arg, "-abcdefghijklmnopqrstuvwxyz") != "" {
			arg = quote(arg)
		}
		words = append(words, arg)
	}
	if h.FailClosed {
		return strings.Join(append(words, failClosed), " ")
	}
	return strings.Join(append(words, failOpen(agent)), " ")
}

// quote also parts a dollar from what follows it, because agents replace variables even inside quotes.
func quote(text string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`).Replace(text) + "'"
}

// A call is a hook command that starts the gate.
type call struct {
	Hook
	ending string // what follows the arguments
}

// parseCall recognises the gate by its name, or under any name by an installed ending. A handler's "args",
// if it has any, stand for the rest of the command.
func parseCall(command string, args []string, home string) (call, bool) {
	words, ending := splitWords(command, home)
	if args != nil {
		words, ending = append([]string{command}, args...), ""
	}
	if len(words) < 2 || words[1] != "hook" {
		return call{}, false
	}
	c := call{Hook{Program: words[0], Args: words[2:], FailClosed: ending == failClosed}, ending}
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(c.Program)), ".exe")
	return c, name == "floorgate" || strings.HasPrefix(ending, endingStart) && strings.Contains(ending, "floorgate")
}

// removable reports whether the command does nothing but run the gate.
func (c call) removable() bool {
	if c.ending == "" || c.ending == failClosed {
		return true
	}
	for _, agent := range harness.Names() {
		if c.ending == failOpen(agent) {
			return true
		}
	}
	return false
}

// splitWords reads the leading words of a command that need no expansion but that of the home folder, and
// returns the text from the first other word on.
func splitWords(command, home string) (words []string, rest string) {
	for rest = strings.TrimSpace(command); rest != ""; {
		word, after, ok := cutWord(rest, home)
		if !ok {
			break
		}
		words, rest = append(words, word), strings.TrimLeft(after, " \t")
	}
	return words, rest
}

func cutWord(text, home string) (word, rest string, ok bool) {
	var b strings.Builder
	if strings.HasPrefix(text, "~/") {
		b.WriteString(home)
		text = text[1:]
	}
	quoted := false
	for text != "" && (quoted || text[0] != ' ' && text[0] != '\t') {
		part, size := text[:1], 1
		switch c := text[0]; {
		case c == '"':
			part, quoted = "", !quoted
		case c == '\'' && !quoted:
			if part, _, ok = strings.Cut(text[1:], "'"); !ok {
				return "", "", false
			}
			size = len(part) + 2
		case c == '\\' && len(text) > 1 && text[1] != '\n' && (!quoted || strings.ContainsRune("$`\"\\", rune(text[1]))):
			part, size = text[1:2], 2
		case (strings.HasPrefix(text, "$HOME/") || strings.HasPrefix(text, "${HOME}/")) && (quoted || !strings.ContainsAny(home, " \t\n*?[")):
			part, size = home, strings.IndexByte(text, '/')
		case strings.ContainsRune("$`\\", rune(c)), !quoted && strings.ContainsRune("|&;<>()*?[]{}#\r\n", rune(c)):
			return "", "", false
		}
		b.WriteString(part)
		text = text[size:]
	}
	return b.String(), text, !quoted
}
