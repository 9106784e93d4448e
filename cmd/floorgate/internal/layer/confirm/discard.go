package confirm

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// These rules are about work that no commit holds. Each returns why it asks, or the empty string.

func forcedClean(git gitcall.Call) string {
	options, paths := getopt.Spec{Valued: []string{"-e", "--exclude"}, Permute: true}.Split(git.Args)
	needsForce, set := getopt.Find(git.Config, "clean.requireforce")
	forced := isOn(options, "force", "-f") || isOn(options, "interactive", "-i") || set && !isTrue(needsForce)
	if wantsHelp(options) || isOn(options, "dry-run", "-n") || !forced {
		return ""
	}
	what := "untracked files"
	if getopt.Has(options, "-x", "-X") {
		what = "untracked or ignored files, such as .env"
	}
	return spelled("git clean", paths) + " would delete " + what + ", which no commit holds"
}

func isTrue(setting string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(setting))
}

// spelled gives a command with its operands, for a message.
func spelled(command string, operands []string) string {
	known := slices.DeleteFunc(slices.Clone(operands), func(o string) bool { return !word.Known(o) })
	return strings.TrimSpace(command + " " + word.Show(strings.Join(known, " ")))
}

func (j *judge) discardsChanges(git gitcall.Call) string {
	valued := []string{"-b", "-B", "-c", "-C", "-s", "--orphan", "--source", "--conflict", "--pathspec-from-file"}
	options, operands := getopt.Spec{Valued: valued, Permute: true}.Split(git.Args)
	// --force abbreviates nothing here, though --force-create starts with it.
	forced := isOn(options, "force", "-f") || isOn(options, "discard-changes")
	const all = " would discard all uncommitted changes"
	switch {
	case wantsHelp(options) || isOn(options, "patch", "-p"):
	case git.Verb == "read-tree":
		if getopt.Has(options, "--reset") && getopt.Has(options, "-u") && !isOn(options, "dry-run", "-n") {
			return "git read-tree --reset -u" + all
		}
	case git.Verb == "checkout-index":
		if forced && isOn(options, "all", "-a") && !getopt.Has(options, "--prefix") {
			return "git checkout-index --force --all" + all
		}
	case git.Verb == "restore" && isOn(options, "staged", "-S") && !isOn(options, "worktree", "-W"):
	case getopt.Has(options, "--pathspec-from-file"):
		return "git " + git.Verb + " would discard the uncommitted changes in a list of files"
	case git.Verb == "restore":
		return j.discardsPaths(git, operands)
	default:
		var paths []string
		if git.Verb == "checkout" {
			paths = j.checkoutPaths(git, options, operands)
		}
		if forced && len(paths) == 0 {
			return "a forced git " + git.Verb + all
		}
		return j.discardsPaths(git, paths)
	}
	return ""
}

// checkoutPaths returns the operands of git checkout that are paths, and leaves out a branch or commit.
func (j *judge) checkoutPaths(git gitcall.Call, options []getopt.Option, operands []string) []string {
	if at := slices.Index(git.Args, "--"); at >= 0 {
		return git.Args[at+1:]
	}
	if len(operands) == 0 || getopt.Has(options, "-b", "-B", "--orphan", "-t", "--track", "-d", "--detach") {
		return nil
	}
	first := operands[0]
	if word.Known(first) && !j.isBranch(first) && (j.isWholeFolder(git, first) || j.exists(git.Site, first, locate.File)) {
		return operands
	}
	return operands[1:]
}

// isBranch sees only a branch of the project that has a file of its own.
func (j *judge) isBranch(name string) bool {
	return word.Exact(name) && !strings.Contains(name, "..") && j.Type(j.Project()+"/.git/refs/heads/"+name) == locate.File
}

func (j *judge) discardsPaths(git gitcall.Call, paths []string) string {
	for _, p := range paths {
		if strings.Trim(p, word.Unknown) == "" && p != "" {
			return "git " + git.Verb + " would discard the uncommitted changes in paths that the command does not name"
		} else if j.isWholeFolder(git, p) {
			return "git " + git.Verb + " would discard every uncommitted change in " + word.Show(p)
		}
	}
	return ""
}

// isWholeFolder reports whether a pathspec stands for a folder or a pattern, and not for one file.
func (j *judge) isWholeFolder(git gitcall.Call, pathspec string) bool {
	for _, magic := range []string{":/", ":(top)", ":(literal)"} {
		if rest, ok := strings.CutPrefix(pathspec, magic); ok {
			if rest == "" {
				return true
			} else if pathspec = rest; magic != ":(literal)" {
				pathspec = j.Project() + "/" + rest
			}
		}
	}
	name := pathspec[strings.LastIndexByte(pathspec, '/')+1:]
	return pathspec != "" && (name == "" || name == "." || name == ".." || pathspec[0] == ':' || word.IsFound(pathspec) ||
		strings.ContainsAny(word.Literal(pathspec), "*?") || j.exists(git.Site, word.Literal(pathspec), locate.Folder))
}

func dropsStash(git gitcall.Call) string {
	options, operands := getopt.Spec{Valued: []string{"-m", "--message"}, Permute: true}.Split(git.Args)
	switch {
	case wantsHelp(options):
	case git.Verb == "update-ref" && getopt.Has(options, "-d") && slices.Contains(operands, "refs/stash"),
		git.Verb == "stash" && len(git.Args) > 0 && git.Args[0] == "clear":
		return "git would drop every stash, with the work in it"
	case git.Verb == "stash" && len(git.Args) > 0 && git.Args[0] == "drop":
		return spelled("git stash", operands) + " would drop a stash, with the work in it"
	}
	return ""
}

func (j *judge) forcedWorktreeRemove(git gitcall.Call) string {
	options, operands := getopt.Spec{Permute: true}.Split(git.Args)
	if wantsHelp(options) || len(operands) == 0 || operands[0] != "remove" || !isOn(options, "force", "-f") {
		return ""
	}
	if len(operands) == 2 && strings.Contains(operands[1], "/") && !slices.ContainsFunc(j.Resolve(git.Site, operands[1]), func(t locate.Target) bool {
		return !word.Known(t.Path) || !j.IsDisposable(t.Path)
	}) {
		return ""
	}
	return spelled("git worktree remove --force", operands[1:]) + " would delete a worktree with its uncommitted work"
}
