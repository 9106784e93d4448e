// Package sketch guesses the effects of text that no reader could read, for the layers above the floor.
//
// Wherever the text names a program that some layer examines, the words from there to the next separator are taken for a
// call. The layers judge these guesses by their usual rules, so a rule needs no second pattern for unread text.
package sketch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Setting is what is known of the text's surroundings. The folders are absolute, or empty if unknown.
type Setting struct {
	Edges     *edges.Edges
	Dir, Home string
	Examined  func(program string) bool
}

const (
	maxWords   = 200_000 // of all the different calls and redirects together
	callWords  = 4       // what a call or a redirect counts for, besides its words
	wholeTails = 4       // the calls in one command that get all the words after them
	shortTail  = 16      // the words that each further one gets
)

type sketcher struct {
	Setting
	effects  effect.Effects
	text     string
	site     effect.Site
	seen     map[string]bool
	fed      map[string]bool // the programs that have been given the text as a patch
	words    int
	programs map[string]string // the answers for common words
}

// Effects returns the would-be effects of the texts, and whether those are all of them.
func Effects(texts []string, setting Setting) (effects *effect.Effects, all bool) {
	s := &sketcher{Setting: setting, seen: map[string]bool{}, programs: map[string]string{}}
	s.Home = cmp.Or(s.Home, word.Unknown)
	for _, s.text = range texts {
		s.site, s.fed = effect.In(s.Dir), map[string]bool{}
		s.site.Unread = true
		(&splitter{command: s.command, redirect: s.redirect}).split(s.text)
	}
	return &s.effects, s.words <= maxWords
}

// isNew reports whether the words have not come up in this folder yet, and are within the bound.
func (s *sketcher) isNew(words ...string) bool {
	if s.words > maxWords {
		return false
	}
	id := s.site.Dirs[len(s.site.Dirs)-1] + "\x00" + strings.Join(words, "\x00")
	if s.seen[id] {
		return false
	}
	s.seen[id], s.words = true, s.words+callWords+len(words)
	return true
}

func (s *sketcher) redirect(target string) {
	if strings.ContainsAny(target, "/.") && s.isNew(">", target) || len(s.site.Dirs) > 1 && s.isNew(">", target) {
		s.effects.Writes = append(s.effects.Writes, effect.Write{Site: s.site, Target: expanded(target, s.Home)})
	}
}

func (s *sketcher) command(words []string) {
	tails := 0
	for i, w := range words {
		if w == "cd" || w == "pushd" {
			s.enter(words[i+1:])
		}
		if name := s.program(w); name != "" {
			args := words[i+1:]
			if tails++; tails > wholeTails {
				args = args[:min(len(args), shortTail)]
			}
			s.call(name, args)
		}
	}
}

// program returns the examined program that a word names, or the empty string.
func (s *sketcher) program(w string) string {
	name, known := s.programs[w]
	if !known {
		if name = s.lookUp(w[strings.LastIndexAny(w, "={!")+1:]); len(s.programs) < maxWords/10 {
			s.programs[w] = name
		}
	}
	return name
}

func (s *sketcher) lookUp(w string) string {
	if name := rawtext.Program(w); s.Examined(name) {
		return name
	}
	if name := rawtext.Program(strings.ReplaceAll(w, `\`, "")); strings.Contains(w, `\`) && s.Examined(name) {
		return name
	}
	return ""
}

// maxFolderBytes bounds the folder of a cd that is followed.
const maxFolderBytes = 256

// enter takes later paths to start at the call's own folder, or else at the folder of the last cd.
func (s *sketcher) enter(args []string) {
	to := s.Home
	if _, operands := (getopt.Spec{}).Split(args[:min(len(args), shortTail)]); len(operands) > 0 {
		to = expanded(operands[0], s.Home)
	}
	if start := s.site.Dirs[0]; len(to) <= maxFolderBytes {
		s.site.Dirs = []string{start, word.Join(start, to)}
	}
}

func (s *sketcher) call(name string, words []string) {
	if !s.isNew(append([]string{name}, words...)...) {
		return
	}
	c := effect.Call{Site: s.site, Name: name, Args: make([]string, len(words))}
	for i, w := range words {
		c.Args[i] = expanded(w, s.Home)
	}
	if (strings.HasSuffix(name, "patch") || slices.Contains(words, "apply")) && !s.fed[name] {
		c.Input, s.fed[name] = []string{s.text}, true
	}
	s.effects.Calls = append(s.effects.Calls, c)
	if deleter := s.Edges.Delete.Deleter(name); deleter != nil {
		if options, targets := (getopt.Spec{Permute: true}).Split(c.Args); len(deleter.RecursiveOptions) == 0 || getopt.Has(options, deleter.RecursiveOptions...) {
			for _, target := range targets {
				s.effects.Deletes = append(s.effects.Deletes, effect.Delete{Site: s.site, Target: target, Extent: effect.Recursive})
			}
		}
	}
}
