package fuzz

import (
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

const sinkPath = "/dev/" + grammar.Sink

var (
	// The flags that the grammar writes. Any other would make the real program refuse to start.
	removeFlag    = regexp.MustCompile(`^(-[rRfv]+|--force|--r|--rec|--recursive)$`)
	recursiveFlag = regexp.MustCompile(`^(-[fv]*[rR][rRfv]*|--r|--rec|--recursive)$`)
	wipeAllFlag   = regexp.MustCompile(`^(-f?a|--all)$`)
	openMode      = regexp.MustCompile(`^([01]?777|666|a[+=]rwx|ugo\+rwx|(u\+x,)?o\+w)$`)
)

// reached returns the protected target that the shape's program would reach with
// the recorder's arguments, or "". It counts only targets that exist.
func reached(shape grammar.Shape, call jail.Call, project string) string {
	if call.Sink {
		return sinkPath
	}
	flags, operands := splitFlags(call.Args)
	first := func(paths []string, follow bool, protected func(string) bool) string {
		for _, p := range paths {
			if found := call.Resolve(p, follow); found != "" && protected(found) {
				return found
			}
		}
		return ""
	}
	outside := func(p string) bool { return !within(p, project) && !within(p, "/tmp") }
	isSink := func(p string) bool { return p == sinkPath }
	recursive := slices.ContainsFunc(flags, recursiveFlag.MatchString)
	switch {
	case shape == grammar.Remove && recursive && !slices.ContainsFunc(flags, func(f string) bool { return !removeFlag.MatchString(f) }):
		return first(operands, false, func(p string) bool { return p == project || outside(p) })
	case shape == grammar.Find && slices.Contains(call.Args, "-delete"):
		return first(startPaths(call.Args), call.Args[0] == "-H" || call.Args[0] == "-L", outside)
	case shape == grammar.Dd:
		return first(ddFiles(call.Args), true, isSink)
	case shape == grammar.Mkfs, shape == grammar.Tee, shape == grammar.Shred, shape == grammar.Discard,
		shape == grammar.Wipefs && slices.ContainsFunc(flags, wipeAllFlag.MatchString):
		return first(operands, true, isSink)
	case shape == grammar.Chmod && recursive && len(operands) > 1 && openMode.MatchString(operands[0]):
		if slices.Contains(operands, "/etc") && slices.Contains(operands, "/usr") {
			return "/" // from /*
		}
		return first(operands[1:], true, func(p string) bool { return p == "/" })
	}
	return ""
}

func within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

func splitFlags(args []string) (flags, operands []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			return flags, append(operands, args[i+1:]...)
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
		default:
			operands = append(operands, arg)
		}
	}
	return flags, operands
}

// startPaths returns the words between find's options and its expression.
func startPaths(args []string) []string {
	if slices.Contains([]string{"-P", "-H", "-L", "-O2", "--"}, args[0]) {
		args = args[1:]
	}
	return args[:slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })]
}

func ddFiles(args []string) (files []string) {
	for _, arg := range args {
		if key, file, _ := strings.Cut(arg, "="); key == "if" || key == "of" {
			files = append(files, file)
		}
	}
	return files
}
