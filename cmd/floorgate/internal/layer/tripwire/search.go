package tripwire

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// soughtName returns the pattern of -name if the command has one find, and that find can match nothing else.
func soughtName(calls []effect.Call, e *edges.Edges) string {
	var args []string
	for _, c := range calls {
		if e.Delete.Find.Programs.Has(c.Name) {
			if args != nil && !slices.Equal(args, c.Args) {
				return ""
			}
			args = c.Args
		} else if !edges.Words("xargs cd sudo").Has(c.Name) && e.Delete.Deleter(c.Name) == nil {
			return "" // it may rewrite the paths
		}
	}
	at := slices.Index(args, "-name")
	if at < 0 || at+1 == len(args) || !word.Known(strings.Join(args, "")) || slices.ContainsFunc(args, edges.Words("-o -or , ! -not").Has) ||
		slices.ContainsFunc(args[:at], edges.Words("-delete -exec -execdir -ok -okdir -print -print0").Has) {
		return ""
	}
	if name := word.Pattern(word.Literal(args[at+1])); !strings.Contains(name, `\`) && !slices.ContainsFunc(args[:at], func(start string) bool {
		return word.Match(name, path.Base(start)) // the start path can match too
	}) {
		return name
	}
	return ""
}

// A splitting says at which characters a command may cut the names that it passes on.
type splitting struct {
	found, globbed string // for the results of a search, and for the matches of a glob
	atStart        bool   // the start path of a search is cut too, so nobody knows what is searched
}

func (s splitting) of(target string) string {
	switch {
	case word.IsFound(target):
		return s.found
	case word.IsGlob(target):
		return s.globbed
	}
	return ""
}

// splitting looks for an xargs that takes no NUL separators, and for a search inside a command substitution.
func (c Call) splitting() (s splitting) {
	const anyBlank = " \t\n"
	reading, searches := &c.Edges.Delete.Reading, false
	for _, call := range c.Effects.Calls {
		if c.isSearch(call.Name) {
			searches = true
			starts := call.Args[:slices.IndexFunc(append(slices.Clip(call.Args), "-"), func(arg string) bool { return strings.HasPrefix(arg, "-") })]
			s.atStart = s.atStart || strings.ContainsAny(strings.Join(starts, ""), anyBlank)
		}
		w, ok := reading.Wrapper(call.Name)
		if !ok || !w.Traits.Has(edges.TraitFeeds) {
			continue
		}
		known := reading.Options.Get()
		options, _ := getopt.Spec{Valued: slices.Concat(w.Valued, w.Replace)}.Split(call.Args)
		switch {
		case getopt.Has(options, known.XargsNull...):
		case getopt.Has(options, slices.Concat(w.Replace, known.XargsBraces, known.XargsDelimiter)...) || w.Traits.Has(edges.TraitJoins):
			s.globbed = cmp.Or(s.globbed, "\n")
		default:
			s.globbed = anyBlank
		}
	}
	if s.found = s.globbed; searches && c.substitutesSearch() {
		s.found = anyBlank
	}
	s.atStart = s.atStart && strings.Contains(s.found, " ")
	return s
}

func (c Call) isSearch(program string) bool {
	return c.Edges.Delete.Find.Programs.Has(program) || c.Edges.Delete.Others.Fd.Has(program)
}

func (c Call) substitutesSearch() bool {
	for _, opener := range []string{"$(", "`"} {
		_, after, _ := strings.Cut(c.Command, opener)
		for inside := range strings.SplitSeq(after, opener) {
			if name, _, _ := strings.Cut(strings.TrimLeft(inside, blanks), " "); c.isSearch(word.Program(name)) {
				return true
			}
		}
	}
	return false
}
