// Package getopt parts a program's arguments into options and operands, in the manner of getopt_long.
package getopt

import (
	"slices"
	"strings"
)

// A Spec describes how a program reads its options.
type Spec struct {
	Valued  []string // the options that take a value
	Permute bool     // options may follow operands
}

// An Option is one option as it was written, out of its cluster.
type Option struct{ Name, Value string }

// Is reports whether the option is one of names, or abbreviates a long one.
func (o Option) Is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return o.Name == name || len(o.Name) > 2 && strings.HasPrefix(o.Name, "--") && strings.HasPrefix(name, o.Name)
	})
}

// Split parts arguments into options and operands.
func (spec Spec) Split(args []string) (options []Option, operands []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return options, append(operands, args[i+1:]...)
		case len(arg) > 1 && arg[0] == '-':
			read, wantsValue := spec.read(arg)
			if wantsValue && i+1 < len(args) {
				i++
				read[len(read)-1].Value = args[i]
			}
			options = append(options, read...)
		case spec.Permute:
			operands = append(operands, arg)
		default:
			return options, args[i:]
		}
	}
	return options, operands
}

// read splits one argument and reports whether its last option takes the next argument as its value.
func (spec Spec) read(arg string) (options []Option, wantsValue bool) {
	if strings.HasPrefix(arg, "--") || slices.Contains(spec.Valued, arg) {
		name, value, attached := strings.Cut(arg, "=")
		o := Option{name, value}
		return []Option{o}, !attached && o.Is(spec.Valued...)
	}
	var seen [256]bool
	for i := 1; i < len(arg); i++ {
		if seen[arg[i]] {
			continue
		}
		o := Option{Name: "-" + arg[i:i+1]}
		if slices.Contains(spec.Valued, o.Name) {
			o.Value = arg[i+1:]
			return append(options, o), o.Value == ""
		}
		options, seen[arg[i]] = append(options, o), true
	}
	return options, false
}

// Find returns the value of the last option that is one of names.
func Find(options []Option, names ...string) (value string, found bool) {
	for _, o := range slices.Backward(options) {
		if o.Is(names...) {
			return o.Value, true
		}
	}
	return "", false
}

// Has reports whether an option is one of names.
func Has(options []Option, names ...string) bool {
	_, found := Find(options, names...)
	return found
}

// Spells reports whether one argument, taken alone, is one of names, abbreviates a long one, or is a cluster that
// holds a short one.
func Spells(arg string, names ...string) bool {
	if len(arg) < 2 || arg[0] != '-' {
		return false
	}
	return Option{Name: arg}.Is(names...) || arg[1] != '-' && slices.ContainsFunc(names, func(name string) bool {
		return len(name) == 2 && strings.Contains(arg, name[1:])
	})
}
