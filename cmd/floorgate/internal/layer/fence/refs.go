package fence

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// sharedRefs judges a git command in a repository whose stash, branches, tags and configuration are the user's.
func (j *judge) sharedRefs(git gitcall.Call) {
	options, operands := split(git.Args)
	first := ""
	if len(operands) > 0 {
		first = operands[0]
	}
	shared := func(changes bool, what, instead string) {
		if changes {
			j.rule(ruling.Ruling{Rule: OutsideWorkspace, Verdict: ruling.Deny, Why: "git " + git.Verb + " would change the user's " + what, Instead: instead})
		}
	}
	switch git.Verb {
	case "stash":
		shared(len(git.Args) == 0 || !slices.Contains([]string{"list", "show", "create", "apply"}, git.Args[0]), "stash, which all worktrees share",
			"To set changes aside, commit them, or keep the id that git stash create prints and give it to git stash apply.")
	case "reflog":
		shared(first == "expire" || first == "delete" || first == "drop", "reflogs and stash", "")
	case "tag":
		shared(getopt.Has(options, "-d", "--delete", "-f", "--force"), "tags", "")
	case "remote":
		shared(slices.Contains([]string{"remove", "rm", "rename", "set-url", "set-branches"}, first), "remotes", "")
	case "config":
		shared(writesConfig(git.Args), "configuration, which all worktrees share", "Give the setting to one command, with git -c NAME=VALUE.")
	case "filter-repo", "filter-branch", "replace":
		shared(git.Verb == "filter-repo" || len(git.Args) > 0 && !getopt.Has(options, "-l", "--list"), "history", "To rewrite history, the user starts a run with --variant rewrite.")
	case "update-ref":
		_, refs := split(git.Args, "-m")
		shared(len(refs) == 0 || refs[0] != "HEAD" && !j.owns(refs[0]), "refs", "")
	case "rebase":
		shared(getopt.Has(options, "--update-refs"), "branches", "")
		if _, operands = split(git.Args, "--onto", "-x", "--exec", "-s", "--strategy", "-X", "--strategy-option"); len(operands) == 2 {
			j.enter(operands[1])
		}
	case "symbolic-ref":
		if len(operands) == 2 {
			j.enter(operands[1])
		}
	case "fetch", "pull":
		for _, refspec := range operands[min(1, len(operands)):] {
			if _, to, _ := strings.Cut(refspec, ":"); to != "" && !strings.HasPrefix(to, "refs/remotes/") {
				j.alter(to, getopt.Has(options, "-f", "--force") || refspec[0] == '+')
			}
		}
	case "branch":
		j.branch(git)
	case "checkout", "switch":
		j.checkout(git)
	case "worktree":
		j.worktree(git)
	}
}

func writesConfig(args []string) bool {
	options, operands := split(args, "-f", "--file", "--type", "--default")
	if getopt.Has(options, "-f", "--file", "--get", "--get-all", "--get-regexp", "--get-urlmatch") || slices.Index(operands, "get") == 0 {
		return false
	}
	return len(operands) > 1 || getopt.Has(options, "--unset", "--unset-all", "--remove-section")
}

func (j *judge) branch(git gitcall.Call) {
	options, names := split(git.Args, "-u", "--set-upstream-to", "--sort", "--format", "--points-at")
	forced := getopt.Has(options, "-D", "-M", "-C", "-f", "--force")
	switch {
	case getopt.Has(options, "-m", "-M", "--move"):
		if len(names) < 2 || names[0] == j.Branch {
			j.refuse("git would rename the current branch, and the run's work could not be found")
		}
	case getopt.Has(options, "-d", "-D", "--delete"):
	case getopt.Has(options, "-c", "-C", "--copy"):
		names = names[max(0, len(names)-1):]
	case forced:
		names = names[:min(1, len(names))]
	default:
		return
	}
	for _, name := range names {
		j.alter(name, forced)
	}
}

func (j *judge) checkout(git gitcall.Call) {
	options, operands := split(git.Args, "-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
	if name, ok := getopt.Find(options, "-B", "-C"); ok {
		j.alter(name, true)
	} else if name, ok := getopt.Find(options, "--force-create"); ok && name != "" {
		j.alter(name, true)
	}
	paths := slices.Contains(git.Args[:max(0, len(git.Args)-1)], "--")
	if len(operands) == 1 && !paths && !getopt.Has(options, "-b", "-B", "-c", "-C", "--create", "--orphan", "-d", "--detach", "-p", "--patch") {
		j.enter(operands[0])
	}
}

func (j *judge) worktree(git gitcall.Call) {
	options, operands := split(git.Args, "-b", "-B", "--reason")
	if name, ok := getopt.Find(options, "-B"); ok {
		j.alter(name, true)
	}
	if len(operands) < 2 {
		return
	}
	j.change(git.Site, false, operands[1])
	if operands[0] == "add" && len(operands) == 3 && !getopt.Has(options, "-b", "-B", "-d", "--detach") {
		j.enter(operands[2])
	}
}

func (j *judge) isUsersBranch(name string) bool {
	return slices.Contains(j.Branches(), strings.TrimPrefix(name, "refs/heads/"))
}

// enter refuses to check out one of the user's branches, since each later commit or reset would move it.
func (j *judge) enter(name string) {
	if j.isUsersBranch(name) {
		j.rule(ruling.Ruling{
			Rule: OutsideWorkspace, Verdict: ruling.Deny, Why: "git would check out the user's branch " + word.Show(name) + ", which later commits would move",
			Instead: "To look at it, use git switch --detach. To take its commits, merge it.",
		})
	}
}

// alter judges moving or deleting a branch. One that is newer than the run may be the user's or the agent's.
func (j *judge) alter(name string, forced bool) {
	switch {
	case j.owns(name):
	case j.isUsersBranch(name):
		j.refuse("git would move or delete the user's branch " + word.Show(name))
	case forced || !word.Exact(name):
		j.ask("git would move or delete the branch " + word.Show(name) + ", which may be the user's")
	}
}
