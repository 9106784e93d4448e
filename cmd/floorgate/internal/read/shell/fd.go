package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// fd reads a search by fd. As with find, anything inside a search path may match.
func (r reader) fd(name string, args []string, s state) state {
	r.noteData(args...)
	search, command := r.cutFdCommand(args)
	known := r.deleterOptions()
	options, operands := getopt.Spec{Valued: slices.Concat(known.FdValued, known.FdSearchPath, known.FdBase), Permute: true}.Split(search)
	matches, inBase := r.fdMatches(options, operands), s
	if base, ok := getopt.Find(options, known.FdBase...); ok {
		inBase = r.within(s, base)
	}
	if len(command) == 0 {
		r.emit(strings.Join(matches, "\n") + "\n")
		return s
	}
	r.searcher = name
	for _, match := range matches {
		s = r.keepFiles(s, r.runOnMatch(command, match, false, inBase))
	}
	return s
}

// cutFdCommand parts the arguments of the search from the command that is run, in which {} then stands for a match.
func (r reader) cutFdCommand(args []string) (search, command []string) {
	known := r.deleterOptions()
	at := slices.IndexFunc(args, func(arg string) bool {
		options, _ := getopt.Spec{Valued: known.FdValued}.Split([]string{arg})
		return getopt.Has(options, known.FdExec...)
	})
	if at < 0 || at+1 == len(args) {
		return args, nil
	}
	search, command = args[:at], args[at+1:]
	if end := slices.Index(command, ";"); end >= 0 {
		search, command = slices.Concat(search, command[end+1:]), command[:end]
	}
	for _, placeholder := range known.FdPlaceholders {
		command = r.substituted(command, placeholder, "{}")
	}
	if !slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, "{}") }) {
		return search, append(slices.Clip(command), "{}")
	}
	return search, command
}

func (r reader) fdMatches(options []getopt.Option, operands []string) (matches []string) {
	starts := slices.Clone(operands[min(1, len(operands)):]) // the first is the pattern
	for _, o := range options {
		if o.Is(r.deleterOptions().FdSearchPath...) {
			starts = append(starts, o.Value)
		}
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}
	for _, start := range starts {
		matches = append(matches, start+"/"+word.Below)
	}
	return matches
}
