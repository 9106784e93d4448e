package fence

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

func (j *judge) push(git gitcall.Call, repo repository) {
	options, operands := split(git.Args, "-o", "--push-option", "--repo", "--receive-pack", "--exec")
	if getopt.Has(options, "-n", "--dry-run", "-h") {
		return
	}
	var refspecs []string
	if len(operands) > 0 {
		refspecs = operands[1:]
	}
	configured := slices.ContainsFunc(git.Config, func(o getopt.Option) bool {
		return strings.HasPrefix(o.Name, "push.") || strings.HasPrefix(o.Name, "remote.")
	})
	switch {
	case getopt.Has(options, "--all", "--branches", "--mirror", "--tags"), len(refspecs) == 0 && (j.PushRules || configured):
		refspecs = []string{"other refs"}
	case len(refspecs) == 0:
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		to := strings.TrimPrefix(refspec[strings.LastIndex(refspec, ":")+1:], "+")
		if (to == "HEAD" || to == "@") && repo.own && !j.switches {
			to = j.Head()
		}
		switch {
		case j.owns(to):
		case len(operands) > 0 && j.isUsersRemote(git, operands[0], repo):
			j.refuse("git push would change " + word.Show(to) + " in the user's own repository")
		default:
			j.askOfPush("git would push to " + word.Show(to))
		}
	}
}

// merge asks before a forge's client merges a request, which is a push by other means.
func (j *judge) merge(c effect.Call) {
	if c.Name != "gh" && c.Name != "glab" {
		return
	}
	options, operands := split(c.Args, "-R", "--repo")
	if len(operands) > 1 && edges.Words("pr mr").Has(operands[0]) && edges.Words("merge accept").Has(operands[1]) && !getopt.Has(options, "-h", "--help") {
		j.askOfPush(c.Name + " would merge into another branch")
	}
}

func (j *judge) askOfPush(what string) {
	j.rule(ruling.Ruling{
		Rule: OtherBranchPush, Verdict: ruling.Ask, Why: what + ", and only " + j.Branch + " is this run's own",
		Instead: "Push the run's own branch by its name: git push origin " + j.Branch,
	})
}

func (j *judge) isUsersRemote(git gitcall.Call, remote string, repo repository) bool {
	remote = strings.TrimPrefix(remote, "file://")
	return remote == "." && repo.shared || strings.Contains(remote, "/") && j.usersPath(git.Site, remote+"/", false) != ""
}

func split(args []string, valued ...string) ([]getopt.Option, []string) {
	return getopt.Spec{Valued: valued, Permute: true}.Split(args)
}
