package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A state maps keys to sets of possible values. It is an immutable list of changes, newest first, so a
// branch costs nothing and a join costs only what the branches changed.
type state struct {
	top *binding
	// dead marks code that cannot run. It is still read, but it changes nothing for what follows.
	dead bool
}

type binding struct {
	key
	values []string
	prev   *binding
	length int
	// index holds this binding and all before it. Every indexEvery-th binding gets one when it is first passed.
	index *index
}

type key struct {
	kind kind
	name string
}

type kind uint8

const (
	variable   kind = iota
	exported        // "on" if children see the variable
	attribute       // readOnly or altered
	local           // "on" if the name is local to the call at that depth
	definition      // the index of a function
	alias
	setting
	descriptor // the text that can be read from it
	file       // the text that the command wrote there
	madeFolder // "on" if the command made a folder there
)

var (
	directory     = key{setting, "directory"}
	previous      = key{setting, "previous directory"}
	dirStack      = key{setting, "stack"}
	linkCount     = key{setting, "links"}
	globalAliases = key{setting, "global aliases"}
	unsureExit    = key{setting, "unsure exit"}
	posixShell    = key{setting, "posix"} // the shell may be dash, which lacks what bash adds
	positional    = key{variable, "@"}
	stdin         = key{descriptor, "0"}
)

// Values with a meaning of their own. A list is listMark, then each element followed by listMark.
const (
	on       = "on"
	listMark = "\x1a"
	unset    = "\x1a\x00unset"
	absent   = "\x1a\x00absent" // not set by the command: $x is unknown, but ${x:-d} may be d
	// spread is unknown text that may be any number of words.
	spread = word.Unknown + word.Unknown
)

var (
	unknownValue = []string{word.Unknown}
	emptyValue   = []string{""}
	unknownList  = []string{listOf(spread)}
)

func listOf(elements ...string) string {
	if len(elements) == 0 {
		return listMark
	}
	return listMark + strings.Join(elements, listMark) + listMark
}

// elements returns the members of a list. Any other value that is set is a list of one.
func elements(value string) []string {
	switch {
	case value == unset || value == listMark:
		return nil
	case value == absent || value == word.Unknown:
		return []string{spread}
	case strings.HasPrefix(value, listMark):
		return strings.Split(value[1:len(value)-1], listMark)
	}
	return []string{value}
}

func (b *binding) depth() int {
	if b == nil {
		return 0
	}
	return b.length
}

func (s state) with(k key, values ...string) state {
	s.top = &binding{key: k, values: values, prev: s.top, length: s.top.depth() + 1}
	return s
}

func (s state) unreachable() state { return state{s.top, true} }

// bindingsPerStep is how many entries of a list are passed for the price of one step.
const bindingsPerStep = 32

func (a *analyzer) get(s state, k key) []string {
	for b := s.top; b != nil; b = b.prev {
		if b.key == k {
			return b.values
		}
		if b.length%indexEvery == 0 {
			if found := a.indexed(b, k); found != nil {
				return found.values
			}
			break
		}
	}
	return a.initial(k)
}

// initial gives the value of a key that the command has not set.
func (a *analyzer) initial(k key) []string {
	switch k {
	case directory, intended, key{variable, "PWD"}:
		return []string{cmp.Or(a.Dir, word.Unknown)}
	case key{variable, "HOME"}:
		return []string{cmp.Or(a.Home, word.Unknown)}
	case key{variable, "TMPDIR"}:
		return []string{cmp.Or(a.TempDir, absent)}
	case key{variable, "IFS"}:
		return []string{defaultSeparators}
	case key{variable, "CDPATH"}, key{variable, "cdpath"}:
		return []string{absent}
	case key{exported, "HOME"}, key{exported, "TMPDIR"}:
		return []string{on}
	case positional:
		return unknownList
	}
	if k.kind == variable && k.name != "" && 'A' <= k.name[0] && k.name[0] <= 'Z' {
		return a.inherited(k.name)
	}
	if k.kind == variable || k.kind == descriptor {
		return unknownValue
	}
	return emptyValue
}

// surely reports whether the key is on in every case, and possibly whether it is in some.
func (a *analyzer) surely(s state, k key) bool   { return slices.Equal(a.get(s, k), []string{on}) }
func (a *analyzer) possibly(s state, k key) bool { return slices.Contains(a.get(s, k), on) }
