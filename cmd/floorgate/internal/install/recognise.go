package install

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// A gateCall is a hook command that starts the gate.
type gateCall struct {
	Hook
	// ending is what follows the gate's arguments.
	ending string
	// braced says that the whole command stands in braces.
	braced bool
}

// recognise knows the gate by its name, or under any name by an installed ending. With args, the command is a
// program that the agent starts without a shell.
func recognise(command string, args []string, home string) (c gateCall, ok bool) {
	words := append([]string{command}, args...)
	if args == nil {
		words, c.ending, c.braced = leadingWords(command, home)
	}
	if len(words) < 2 || words[1] != "hook" {
		return gateCall{}, false
	}
	c.Hook = Hook{Program: words[0], Args: words[2:], FailClosed: c.endsAs(failClosed)}
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(c.Program)), ".exe")
	return c, name == agents.GateName || strings.HasPrefix(c.ending, endingStart) && strings.Contains(c.ending, agents.GateName)
}

// onlyRunsTheGate reports whether the command does nothing that an install would not have written.
func (c gateCall) onlyRunsTheGate() bool {
	return c.ending == "" || c.FailClosed || c.fallback() != "" || c.endsAs(onlyCounts)
}

func (c gateCall) endsAs(ending func(agents.Name) string) bool {
	return slices.ContainsFunc(agents.Names(), func(agent agents.Name) bool { return c.ending == ending(agent) })
}

// fallback returns the word that names the command's fallback script, or "".
func (c gateCall) fallback() string {
	for _, agent := range agents.Names() {
		word, starts := strings.CutPrefix(c.ending, fallbackStart)
		word, ends := strings.CutSuffix(word, fallbackEnd(agent))
		if words, rest, _ := leadingWords(strings.TrimPrefix(word, projectWord), "/"); starts && ends && len(words) == 1 && rest == "" {
			return word
		}
	}
	return ""
}

// onlyCounts is the ending that users' settings hold from installs that had no fallback script.
func onlyCounts(agent agents.Name) string {
	return endingStart + `= 2 ] && exit 2; (umask 077; PATH=/usr/bin:/bin:${PATH-}; ` +
		`case ${XDG_STATE_HOME-} in /*) d=${XDG_STATE_HOME-};; *) d=${HOME:?}/.local/state;; esac; ` +
		`mkdir -p "${d-}/floorgate" && date -u '+1 %Y-%m-%dT%H:%M:%SZ ` + string(agent) + `' ` +
		`>>"${d-}/floorgate/fail-open.log") 2>/dev/null; exit 0; }`
}

// leadingWords returns the literal words with which a command starts, and the text after them.
func leadingWords(command, home string) (words []string, rest string, braced bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) == 0 {
		return nil, "", false
	}
	first, end := file.Stmts[0], len(command)
	if block, ok := first.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		if braced = strings.TrimSpace(command[:block.Lbrace.Offset()]+command[block.End().Offset():]) == ""; braced {
			end = int(block.Rbrace.Offset())
		}
		first = block.Stmts[0]
	}
	for chain, ok := first.Cmd.(*syntax.BinaryCmd); ok; chain, ok = first.Cmd.(*syntax.BinaryCmd) {
		first = chain.X
	}
	call, ok := first.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || first.Pos() != call.Args[0].Pos() {
		return nil, "", false
	}
	for _, word := range call.Args {
		text, ok := literal(word.Parts, home, false)
		if !ok {
			break
		}
		words, rest = append(words, text), command[word.End().Offset():end]
	}
	return words, strings.TrimSuffix(strings.Trim(rest, " \t\n"), ";"), braced
}

// literal returns the value of a word that needs no expansion but that of the home folder.
func literal(parts []syntax.WordPart, home string, quoted bool) (value string, ok bool) {
	for i, part := range parts {
		text, known := "", false
		switch p := part.(type) {
		case *syntax.Lit:
			text, known = unescape(p.Value, quoted), quoted || p.Value == `\*` || !strings.ContainsAny(p.Value, "*?[{")
			if i == 0 && !quoted && strings.HasPrefix(p.Value, "~/") {
				text = home + text[1:]
			}
		case *syntax.SglQuoted:
			text, known = p.Value, !p.Dollar
		case *syntax.DblQuoted:
			text, known = literal(p.Parts, home, true)
		case *syntax.ParamExp:
			isHome := p.Param != nil && p.Param.Value == "HOME" && (p.Short || p.End().Offset()-p.Pos().Offset() == uint(len("${HOME}")))
			text, known = home, isHome && (quoted || !strings.ContainsAny(home, " \t\n*?["))
		}
		if value += text; !known {
			return "", false
		}
	}
	return value, true
}

// unescape drops the backslashes that a shell would drop.
func unescape(text string, quoted bool) string {
	var value strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.ContainsRune("$`\"\\", rune(text[i+1]))) {
			i++
		}
		value.WriteByte(text[i])
	}
	return value.String()
}
