package confirm

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
)

// purgesHistory says why a git command takes away the means to bring lost commits back, or returns the empty string.
func purgesHistory(git gitcall.Call) string {
	options, operands := getopt.Spec{Valued: []string{"--expire"}, Permute: true}.Split(git.Args)
	dryRun := isOn(options, "dry-run", "-n")
	const prunes = " would delete unreachable commits at once, so that lost work cannot be brought back"
	switch expiry, _ := getopt.Find(options, "--expire"); {
	case wantsHelp(options):
	case git.Verb == "reflog" && len(operands) > 0 && edges.Words("expire delete drop").Has(operands[0]) && !dryRun:
		return "git reflog " + operands[0] + " would erase the record by which lost commits are found"
	case git.Verb == "prune" && !dryRun && !leavesTime(expiry):
		return "git prune" + prunes
	case git.Verb == "gc" && collectsAtOnce(git, options):
		return "git gc" + prunes
	case git.Verb == "filter-branch", git.Verb == "filter-repo" && !getopt.Has(options, "--analyze", "--dry-run", "--version"):
		return "git " + git.Verb + " would rewrite the whole history"
	}
	return ""
}

func collectsAtOnce(git gitcall.Call, options []getopt.Option) bool {
	expiry, _ := getopt.Find(options, "--prune")
	return isOn(options, "prune") && expiry != "" && !leavesTime(expiry) || slices.ContainsFunc(git.Config, func(o getopt.Option) bool {
		return edges.Words("gc.pruneexpire gc.reflogexpire gc.reflogexpireunreachable").Has(o.Name) && !leavesTime(o.Value)
	})
}

// leavesTime reports whether an expiry date is never, or is counted in days or more.
func leavesTime(expiry string) bool {
	return !strings.HasPrefix(expiry, "0") && edges.Words("never day week month year").Any(func(unit string) bool { return strings.Contains(expiry, unit) })
}
