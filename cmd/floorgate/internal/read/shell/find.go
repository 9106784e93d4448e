package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// find reads a search. Its tests are ignored, so anything inside a start path may match.
func (r reader) find(args []string, s state) state {
	find := &r.Edges.Delete.Find
	matches, expression := findMatches(find, args)
	r.picking = r.scripts.reading && slices.ContainsFunc(expression, r.deleterOptions().FindPickingTests.Has)
	prints, toldToPrint := true, slices.ContainsFunc(expression, find.PrintActions.Has)
	for i := 0; i < len(expression); i++ {
		switch action := expression[i]; {
		case find.DeleteActions.Has(action):
			for _, match := range matches {
				r.delete(match, effect.Recursive, s)
			}
		case find.ExecActions.Has(action):
			command := findCommand(expression[i+1:])
			for _, match := range matches {
				s = r.runOnMatch(command, match, find.ExecInFolderActions.Has(action), s)
			}
			i += len(command)
			prints = toldToPrint
		default:
			if find.ReportActions.Has(action) {
				r.emit(word.Unknown + "\n")
			}
			if find.ValuedTests.Has(action) {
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
func findMatches(find *edges.Find, args []string) (matches, expression []string) {
	var starts []string
	inside := word.Below
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		letters, isOption := strings.CutPrefix(arg, "-")
		switch {
		case find.LeadingValuedOptions.Has(arg) && len(args) > 1:
			args = args[1:]
		case len(starts) == 0 && isOption && find.LeadingLetters.Spells(letters):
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
	if slices.ContainsFunc(expression, find.FollowTests.Has) {
		inside = "/" + word.BelowLinks
	}
	if i := slices.IndexFunc(expression, find.DepthTests.Has); i >= 0 && i+1 < len(expression) && expression[i+1] == "0" {
		matches = append(matches, starts...) // the start path is then all that can match
	}
	if slices.ContainsFunc(expression, find.StartFileTests.Has) {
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
		s = r.keepFiles(s, r.conditionally().program(r.substituted(command, "{}", match), child))
	}
	return s
}
