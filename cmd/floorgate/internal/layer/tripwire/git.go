package tripwire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A GitLoss is a git command whose targets only git can name.
type GitLoss struct {
	Dir      string   // not [word.Exact] if the command does not fix all that follows
	Revision string   // of a hard reset; empty for a clean
	Options  []string // of a clean, those that choose files
	Paths    []string
}

func (p *Plan) addGit(c effect.Call) {
	git, ok := gitcall.Read(c)
	if !ok || git.Verb != "clean" && git.Verb != "reset" {
		return
	}
	options, operands := getopt.Spec{Valued: []string{"-e", "--exclude"}, Permute: true}.Split(git.Args)
	var loss GitLoss
	switch unforced, _ := getopt.Find(git.Config, "clean.requireforce"); {
	case git.Verb == "reset" && getopt.Has(options, "--hard"):
		p.What, loss.Revision = cmp.Or(p.What, hardReset), cmp.Or(append(operands, "HEAD")...)
	case git.Verb == "clean" && (getopt.Has(options, "-f", "--force") || unforced != "") && !isDryRun(options):
		p.What, loss.Options = cmp.Or(p.What, gitClean), choosingOptions(options)
		for _, operand := range operands {
			loss.Paths = append(loss.Paths, word.Literal(operand))
		}
	default:
		return
	}
	if git.Runs == effect.Remotely {
		p.Remote = true
		return
	}
	elsewhere := slices.ContainsFunc(c.Args, func(arg string) bool {
		return !word.Known(arg) || strings.HasPrefix(arg, "--git-dir") || strings.HasPrefix(arg, "--work-tree")
	})
	for _, dir := range git.Dirs {
		if len(p.Git) > maxGitLosses {
			return
		}
		if loss.Dir = p.machine.Native(strings.ReplaceAll(dir, word.Physical, ".")); elsewhere || len(p.Git) == maxGitLosses {
			loss.Dir = word.Unknown
		}
		if !slices.ContainsFunc(p.Git, loss.equal) {
			p.Git = append(p.Git, loss)
		}
	}
}

func (l GitLoss) equal(m GitLoss) bool {
	return l.Dir == m.Dir && l.Revision == m.Revision && slices.Equal(l.Options, m.Options) && slices.Equal(l.Paths, m.Paths)
}

func isDryRun(options []getopt.Option) bool {
	return getopt.Has(options, "-n", "--dry-run") && !getopt.Has(options, "--no-dry-run")
}

// choosingOptions keeps only the options that are known to be safe in a dry run. Force counts twice, since
// the option parser merges -ff, with which nested repositories go too.
func choosingOptions(options []getopt.Option) []string {
	chosen := []string{"-ff"}
	for _, o := range options {
		switch {
		case o.Is("-d", "-x", "-X"):
			chosen = append(chosen, o.Name)
		case o.Is("-e", "--exclude"):
			chosen = append(chosen, "--exclude="+word.Literal(o.Value))
		}
	}
	return chosen
}
