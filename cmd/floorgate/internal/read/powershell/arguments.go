package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// An argument is a parameter, a value, or a parameter with the value that a colon attaches.
type argument struct {
	flag   string // as written, with its dash
	values []string
	splat  bool
	output []string // of a block
}

type arguments []argument

// arguments evaluates terms. Blocks are read with the input as $_.
func (r reader) arguments(terms []term, input []string) (args arguments) {
	for i, t := range terms {
		var arg argument
		switch t.kind {
		case operator:
			continue
		case parameter:
			if arg.flag = t.text; t.parts != nil {
				arg.values = r.values(t.parts[0])
			}
		case block:
			arg.values = unknown()
			arg.output = r.withItem(input, func() []string { return r.block(t, input != nil) })
		default:
			arg.values, arg.splat = r.values(t), t.kind == splat
		}
		if last := len(args) - 1; last >= 0 && terms[i-1].kind == operator && arg.flag == "" {
			args[last].values = r.union(args[last].values, arg.values)
		} else {
			args = append(args, arg)
		}
	}
	return args
}

// has reports whether a switch is given and may be on.
func (args arguments) has(names edges.Parameters) bool {
	return slices.ContainsFunc(args, func(a argument) bool { return names.Has(a.flag) && mayBeTrue(a.values) })
}

func mayBeTrue(values []string) bool {
	return !slices.Equal(values, []string{"false"}) && !slices.Equal(values, []string{"0"})
}

// bound holds the values of parameters by their full names, and the other values in order.
type bound struct {
	named      map[string][]string
	positional [][]string
}

func (r reader) bind(args arguments) bound {
	b := bound{named: map[string][]string{}}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.flag == "" {
			b.positional = append(b.positional, arg.values)
			continue
		}
		if name := r.known().ValuedParameters.Name(arg.flag); name != "" {
			if arg.values == nil && i+1 < len(args) && args[i+1].flag == "" {
				i++
				arg = args[i]
			}
			b.named[name] = append(b.named[name], arg.values...)
		}
	}
	return b
}

// take returns the value of a parameter, or else removes and returns the first positional value.
func (b *bound) take(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, b.named[name]...)
	}
	if values == nil && len(b.positional) > 0 {
		values, b.positional = b.positional[0], b.positional[1:]
	}
	return values
}

// paths returns the words that a cmdlet takes for paths, with their wildcards active.
func (b *bound) paths() []string {
	if literal := slices.Concat(b.named["literalpath"], b.named["lp"], b.named["pspath"]); len(literal) > 0 {
		return literal
	}
	return patterns(b.take("path"))
}

func patterns(words []string) (active []string) {
	for _, w := range words {
		active = append(active, word.Pattern(w))
	}
	return active
}

// words returns the arguments as a program receives them. Alternatives follow one another.
func (args arguments) words() (words []string) {
	for _, a := range args {
		switch {
		case a.flag == "":
			words = append(words, a.values...)
		case a.values == nil:
			words = append(words, a.flag)
		default:
			words = append(words, a.flag+":"+strings.Join(a.values, ","))
		}
	}
	return words
}

// weight is the work of making words of the arguments, a few times over.
func (args arguments) weight() (steps int) {
	for _, a := range args {
		steps++
		for _, value := range a.values {
			steps += 1 + len(value)/bytesPerStep
		}
	}
	return steps
}

// asArguments is the reverse of words.
func asArguments(words []string) (args arguments) {
	for _, w := range words {
		if strings.HasPrefix(w, "-") {
			args = append(args, argument{flag: w})
		} else {
			args = append(args, argument{values: []string{w}})
		}
	}
	return args
}
