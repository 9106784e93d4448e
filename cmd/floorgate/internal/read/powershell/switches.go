package powershell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// cmdDelete reads rd and del, which are recursive with /s.
func (r reader) cmdDelete(name string, args []string) {
	if !rawtext.HasSwitch(args, r.windows.RecursiveSwitch) {
		return
	}
	files := r.known().Cmd.FileDeleters.Has(name)
	for _, arg := range args {
		if rawtext.IsSwitch(arg) {
			continue
		}
		for _, target := range r.absolute(patterns(r.percents(arg))) {
			if cut := strings.LastIndexByte(target, '/') + 1; files && word.IsGlob(target[cut:]) {
				r.delete(effect.Delete{Target: target[:cut] + word.Below})
			} else {
				r.delete(effect.Delete{Target: target, Namesakes: files})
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
		r.delete(effect.Delete{Mirror: true, Target: strings.TrimSuffix(target, "/") + "/" + word.StarDot})
	}
}
