// Package confirm asks before a loss that nothing can undo: of history, of work that no commit holds, of a project or
// a key. It also keeps the confirmations with which an operator answers a question where the agent shows no prompt.
package confirm

import (
	"slices"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// NoVerify is the rule that refuses to skip git's hooks in a supervised run. Package gateconfig names the other rules.
const NoVerify = "no_verify"

// Gates says which rules apply. The zero value asks every question.
type Gates struct {
	Off []string // by rule
	// Trusted turns each question about git into a pass that is recorded.
	Trusted bool
	// KeepHooks refuses a git command that would skip the repository's hooks.
	KeepHooks bool
}

// Apply returns what the gates make of the rulings of [Judge].
func (g Gates) Apply(rulings []ruling.Ruling) (kept []ruling.Ruling) {
	for _, r := range rulings {
		switch {
		case r.Rule == NoVerify && !g.KeepHooks, r.Rule != NoVerify && slices.Contains(g.Off, r.Rule):
		case r.Class == ruling.GitConfirmation && g.Trusted:
			kept = append(kept, r.Lifted(ruling.Trust))
		default:
			kept = append(kept, r)
		}
	}
	return kept
}

// judge collects the rulings on one tool call.
type judge struct {
	*locate.Locator
	searchTakesAll  func() bool
	mirrorTakesAll  func() bool
	judged          map[change]bool
	rulings         []ruling.Ruling
	gitIsRedirected func() bool
}

// Judge returns a ruling for each part of a command that the strictest gates would stop.
func Judge(effects *effect.Effects, l *locate.Locator) []ruling.Ruling {
	j := &judge{Locator: l, searchTakesAll: sync.OnceValue(func() bool { return searchTakes(effects.Calls, "") })}
	j.gitIsRedirected = sync.OnceValue(func() bool { return j.mayReachAnother(effects) })
	j.mirrorTakesAll = sync.OnceValue(func() bool { return slices.ContainsFunc(effects.Calls, mirrorsAll) })
	for _, c := range effects.Calls {
		if c.Runs != effect.Here {
			continue
		}
		if git, ok := gitcall.Read(c); ok {
			j.git(git)
		}
		j.askOfLoss(gateconfig.PrivateKey, j.replacesKey(c))
	}
	search := sync.OnceValue(func() bool { return searchTakes(effects.Calls, ".git") })
	for _, d := range effects.Deletes {
		j.history(d, search)
	}
	j.files(effects)
	for _, d := range effects.IfMktempFails {
		j.ifMktempFails(d, effects.Fallible)
	}
	return j.rulings
}

func (j *judge) git(git gitcall.Call) {
	if skipsHooks(git) {
		j.rulings = ruling.Add(j.rulings, ruling.Ruling{
			Layer: ruling.Run, Rule: NoVerify, Verdict: ruling.Deny,
			Why:     "git " + git.Verb + " would skip the hooks of a supervised run",
			Instead: "Leave the hooks on, and fix what they report.",
		})
	}
	defer j.forgetIfTemporary(git, len(j.rulings))
	switch git.Verb {
	case "push", "send-pack":
		j.askOfGit(gateconfig.ForcePush, forcedPush(git))
	case "reset":
		j.askOfGit(gateconfig.HardReset, hardReset(git))
	case "branch", "update-ref", "stash":
		j.askOfGit(gateconfig.ForcedBranchDelete, forcedBranchDelete(git))
		j.askOfGit(gateconfig.StashDrop, dropsStash(git))
	case "clean":
		j.askOfGit(gateconfig.ForcedClean, forcedClean(git))
	case "checkout", "restore", "switch", "checkout-index", "read-tree":
		j.askOfGit(gateconfig.DiscardChanges, j.discardsChanges(git))
	case "worktree":
		j.askOfGit(gateconfig.ForcedWorktreeRemove, j.forcedWorktreeRemove(git))
	case "reflog", "gc", "prune", "filter-branch", "filter-repo":
		j.askOfGit(gateconfig.HistoryPurge, purgesHistory(git))
	}
}

func (j *judge) askOfGit(rule, why string)  { j.ask(ruling.GitConfirmation, rule, why) }
func (j *judge) askOfLoss(rule, why string) { j.ask(ruling.LastingLoss, rule, why) }

// ask records a question, unless there is no reason for one.
func (j *judge) ask(class ruling.Class, rule, why string) {
	if why != "" {
		j.rulings = ruling.Add(j.rulings, ruling.Ruling{
			Layer: ruling.Confirm, Rule: rule, Verdict: ruling.Ask, Class: class, Why: why,
			Instead: "Ask the user, and say what would be lost. Do not reach the same result in another way.",
		})
	}
}

// isOn reports whether an option is given, in its long form or a short one, and no later --no-option undoes it.
func isOn(options []getopt.Option, long string, short ...string) bool {
	for _, o := range slices.Backward(options) {
		if o.Is("--"+long) || o.Is(short...) {
			return true
		} else if len(o.Name) > len("--no-") && o.Is("--no-"+long) {
			return false
		}
	}
	return false
}

func wantsHelp(options []getopt.Option) bool {
	return slices.ContainsFunc(options, func(o getopt.Option) bool { return o.Name == "-h" || o.Name == "--help" })
}

// skipsHooks reports whether a verb that runs hooks is told not to, or to look for them elsewhere.
func skipsHooks(git gitcall.Call) bool {
	spec, short := getopt.Spec{Valued: []string{"-m", "-F", "--message", "--file"}, Permute: true}, ""
	switch git.Verb {
	case "commit":
		spec.Valued = append(spec.Valued, "-C", "-c", "-t", "--author", "--date", "--template", "--trailer", "--fixup", "--squash", "--reuse-message", "--reedit-message")
		short = "-n"
	case "am":
		spec.Valued, short = nil, "-n"
	case "pull", "push", "rebase":
		spec.Valued = nil
	case "merge", "cherry-pick", "revert":
	default:
		return false
	}
	// The value of -u and -S is optional, so it is attached and is no cluster.
	args := slices.Clone(git.Args)
	for i, arg := range args {
		if at := strings.IndexAny(arg, "uS"); at > 0 && arg[0] == '-' && arg[1] != '-' && !strings.ContainsAny(arg[:at], "mFCct") {
			args[i] = arg[:at+1]
		}
	}
	options, _ := spec.Split(args)
	for _, o := range slices.Backward(options) {
		if len(o.Name) >= len("--no-v") && o.Is("--no-verify") || o.Name == short {
			return true
		} else if o.Name == "--verify" {
			break
		}
	}
	return getopt.Has(git.Config, "core.hookspath")
}

// Each rule returns why it asks, or the empty string.

func forcedPush(git gitcall.Call) string {
	options, operands := getopt.Spec{Valued: []string{"-o", "--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules"}, Permute: true}.Split(git.Args)
	if wantsHelp(options) || isOn(options, "dry-run", "-n") {
		return ""
	}
	push := strings.TrimSpace("git push " + word.Show(strings.Join(operands, " ")))
	mirror := isOn(options, "mirror")
	for _, setting := range git.Config {
		if key, ok := strings.CutPrefix(setting.Name, "remote."); ok && strings.HasSuffix(key, ".push") {
			operands = append(slices.Clip(operands), setting.Value)
		} else if ok && strings.HasSuffix(key, ".mirror") {
			mirror = mirror || !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(setting.Value))
		}
	}
	switch {
	case mirror:
		return push + " would make the remote a mirror, which overwrites and deletes its refs"
	case isOn(options, "force", "-f") || hasLease(options) || slices.ContainsFunc(operands, func(o string) bool { return strings.HasPrefix(o, "+") }):
		return push + " is forced, so it can overwrite history on the remote"
	case isOn(options, "delete", "-d") || isOn(options, "prune") || slices.ContainsFunc(operands, deletesRef):
		return push + " would delete refs on the remote"
	}
	return ""
}

// hasLease leaves out --force and --no-force, which are options of their own and no abbreviations.
func hasLease(options []getopt.Option) bool {
	return isOn(slices.DeleteFunc(slices.Clone(options), func(o getopt.Option) bool { return o.Is("--force", "--no-force") }), "force-with-lease")
}

// deletesRef reports whether a refspec has no source. A colon alone pushes the matching branches.
func deletesRef(refspec string) bool { return len(refspec) > 1 && refspec[0] == ':' }

func hardReset(git gitcall.Call) string {
	options, operands := getopt.Spec{Permute: true}.Split(git.Args)
	if wantsHelp(options) || !getopt.Has(options, "--hard") {
		return ""
	}
	return strings.TrimSpace("git reset --hard "+word.Show(strings.Join(operands, " "))) + " would discard all uncommitted changes"
}

func forcedBranchDelete(git gitcall.Call) string {
	options, names := getopt.Spec{Valued: []string{"-u", "--set-upstream-to", "--sort", "--format", "--points-at"}, Permute: true}.Split(git.Args)
	forced := getopt.Has(options, "-D") || isOn(options, "delete", "-d") && isOn(options, "force", "-f")
	if git.Verb != "branch" {
		forced = getopt.Has(options, "-d") && slices.ContainsFunc(names, func(ref string) bool { return strings.HasPrefix(ref, "refs/heads/") })
	}
	if wantsHelp(options) || !forced {
		return ""
	}
	return "git would delete the branch " + word.Show(strings.Join(names, ", ")) + " even if it is not merged"
}
