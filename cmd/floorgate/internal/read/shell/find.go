package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// findValued lists the tests and actions of find whose value could be taken for an action.
const findValued edges.Words = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -printf"

// find reads a search. Its tests are ignored, so anything inside a start path may match.
func (r reader) find(args []string, s state) state {
	matches, expression := findMatches(args)
	prints, toldToPrint := true, slices.Contains(expression, "-print") || slices.Contains(expression, "-print0")
	for i := 0; i < len(expression); i++ {
		switch action := expression[i]; action {
		case "-delete":
			for _, match := range matches {
				r.result.Deletes = append(r.result.Deletes, Delete{Site: r.site(s, match), Target: match})
			}
		case "-exec", "-execdir", "-ok", "-okdir":
			command := findCommand(expression[i+1:])
			for _, match := range matches {
				s = r.runOnMatch(command, match, strings.HasSuffix(action, "dir"), s)
			}
			i += len(command)
			prints = toldToPrint
		default:
			if action == "-printf" || action == "-ls" {
				r.emit(word.Unknown + "\n")
			}
			if findValued.Has(action) {
				i++
			}
		}
	}
	if prints {
		r.emit(strings.Join(matches, "\n") + "\n")
	}
	return s
}

// findMatches returns a word for the matches under each start path, and the expression.
func findMatches(args []string) (matches, expression []string) {
	var starts []string
	inside := word.Below
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		letters, isOption := strings.CutPrefix(arg, "-")
		switch {
		case arg == "-D" && len(args) > 1:
			args = args[1:]
		case len(starts) == 0 && isOption && strings.Trim(letters, "HLPEXdsxfO0123-") == "":
			if strings.Contains(letters, "L") {
				inside = "/" + word.BelowLinks
			} else if strings.Contains(letters, "H") {
				inside = "/" + word.Below
			}
		case isOption || arg == "(" || arg == "!":
			expression, args = args, args[len(args)-1:]
		default:
			starts = append(starts, arg)
		}
	}
	if slices.Contains(expression, "-follow") {
		inside = "/" + word.BelowLinks
	}
	if i := slices.Index(expression, "-maxdepth"); i >= 0 && i+1 < len(expression) && expression[i+1] == "0" {
		matches = append(matches, starts...) // the start path is then all that can match
	}
	if slices.Contains(expression, "-files0-from") {
		starts = append(starts, word.Unknown)
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}
	for _, start := range starts {
		matches = append(matches, start+inside)
	}
	return matches, expression
}

// findCommand returns the words of an action up to its terminator.
func findCommand(words []string) []string {
	for i, w := range words {
		if w == ";" || w == "+" && i > 0 && words[i-1] == "{}" {
			return words[:i]
		}
	}
	return words
}

func (r reader) runOnMatch(command []string, match string, inItsFolder bool, s state) state {
	if len(command) == 0 {
		return s
	}
	var folders, matches []string
	for _, dir := range r.get(s, directory) {
		matches = append(matches, word.Join(dir, match))
		folders = append(folders, dirname(word.Join(dir, match)))
	}
	child := s
	if inItsFolder {
		child = s.with(directory, folders...)
	} else {
		matches = []string{match}
	}
	for _, match := range matches {
		s = r.keepFiles(s, r.perhaps().program(r.substituted(command, "{}", match), child))
	}
	return s
}
