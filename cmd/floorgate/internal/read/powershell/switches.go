package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// isSwitch reports whether a word is one or more of cmd's one-letter switches, such as /q, /s/q or /a:h.
// Git Bash doubles the slash.
func isSwitch(w string) bool {
	if len(w) < 2 || w[0] != '/' {
		return false
	}
	for letter := range strings.SplitSeq(strings.TrimPrefix(w[1:], "/"), "/") {
		if len(letter) != 1 && !strings.HasPrefix(strings.ToLower(letter), "a:") {
			return false
		}
	}
	return true
}

func hasSwitch(words []string, name string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return isSwitch(w) && strings.Contains(strings.ToLower(w)+"/", name+"/") })
}

// cmdDelete reads rd and del, which are recursive with /s.
func (r reader) cmdDelete(name string, args []string) {
	if !hasSwitch(args, r.windows.RecursiveSwitch) {
		return
	}
	files := r.known().Cmd.FileDeleters.Has(name)
	for _, arg := range args {
		if isSwitch(arg) {
			continue
		}
		for _, target := range r.absolute(patterns(r.percents(arg))) {
			if cut := strings.LastIndexByte(target, '/') + 1; files && word.IsGlob(target[cut:]) {
				r.delete(Delete{Program: name, Target: target[:cut] + word.Below})
			} else {
				r.delete(Delete{Program: name, Target: target, Namesakes: files})
			}
		}
	}
}

// mirror reads robocopy, which can delete whatever its destination holds.
func (r reader) mirror(name string, args []string) {
	var operands []string
	deletes := false
	for _, arg := range args {
		switch lower := strings.ToLower(strings.Replace(arg, "//", "/", 1)); {
		case r.known().Cmd.MirrorDryRun.Has(lower): // it only lists
			return
		case r.windows.Mirrors[name].Has(lower):
			deletes = true
		case !strings.HasPrefix(lower, "/") || strings.Count(lower, "/") > 1:
			operands = append(operands, arg)
		}
	}
	if !deletes || len(operands) < 2 {
		return
	}
	for _, target := range r.absolute(r.percents(operands[1])) {
		r.delete(Delete{Program: name, Target: strings.TrimSuffix(target, "/") + "/" + word.StarDot})
	}
}
