package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// terminalMakers can give a command the terminal that floorgate confirm demands.
const terminalMakers edges.Words = "expect tmux screen zellij socat osascript"

// ownVerb judges an agent's use of the gate's own commands.
func (j *judge) ownVerb(c effect.Call) {
	switch {
	case c.Name == "floorgate" || len(c.Args) > 0 && judgedVerbs.Has(c.Args[0]) && j.isOwnBinary(c.Name):
		j.gateArguments(c.Args)
	case c.Name == "go" && len(c.Args) > 1 && c.Args[0] == "run" && before(path.Base(c.Args[1]), "@") == "floorgate":
		j.gateArguments(c.Args[2:])
	case !word.Exact(c.Name) && len(c.Args) == 2 && len(c.Args[1]) > 8 && strings.Trim(c.Args[1], "0123456789abcdef") == "":
		j.gateArguments(c.Args) // an id after a name such as "$(which floorgate)"
	case terminalMakers.Has(c.Name) || strings.HasPrefix(c.Name, "python"):
		text := strings.Join(slices.Concat(c.Args, c.Input), " ")
		if !terminalMakers.Has(c.Name) && !strings.Contains(text, "spawn") {
			return
		}
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"',;:[]()", r) })
		for i, w := range words {
			if path.Base(w) == "floorgate" {
				j.gateArguments(words[i+1 : min(i+3, len(words))])
			}
		}
	}
}

// judgedVerbs are the gate's commands that an agent may not simply run.
const judgedVerbs edges.Words = "confirm install policy uninstall"

func (j *judge) isOwnBinary(name string) bool {
	binary := j.Own().Binary
	return binary != "" && name == word.Program(binary)
}

func (j *judge) gateArguments(args []string) {
	if len(args) == 0 || !judgedVerbs.Has(args[0]) || len(args) <= 3 && hasFlag(args[len(args)-1:], "help", "h") && !valuedBefore(args) {
		return
	}
	switch verb := args[0]; {
	case verb == "confirm" || verb == "policy" && slices.Contains(args, "sign"):
		j.rule(ruling.Ruling{
			Rule: SelfApproval, Verdict: ruling.Deny,
			Why:     "floorgate confirm and floorgate policy sign give the user's approval, so an agent may not run them",
			Instead: "Ask the user to run it in a terminal of their own.",
		})
	case verb == "policy" && slices.Contains(args, "keygen"):
		j.ask("floorgate policy keygen would make a key that can sign the gate's policy")
	case (verb == "install" || verb == "uninstall") && !isDryRun(args):
		j.ask("floorgate " + verb + " would change how the agent calls the gate")
	}
}

// valuedBefore reports whether the last argument may be the value of a flag.
func valuedBefore(args []string) bool {
	return len(args) > 1 && strings.HasPrefix(args[len(args)-2], "-")
}

func hasFlag(args []string, names ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && slices.Contains(names, strings.TrimLeft(arg, "-"))
	})
}

func isDryRun(args []string) bool {
	options, _ := getopt.Spec{Valued: []string{"--harness", "--ledger", "--policy", "--policy-key", "-harness", "-ledger", "-policy", "-policy-key"}}.Split(args[1:])
	value, found := getopt.Find(options, "--dry-run")
	return found && value == ""
}

// settingsVerb judges the programs that edit executable configuration without being given its path.
func (j *judge) settingsVerb(c effect.Call) {
	switch c.Name {
	case "crontab":
		if options, _ := (getopt.Spec{Valued: []string{"-u"}}).Split(c.Args); !getopt.Has(options, "-l", "-T", "-V", "-h", "--help") {
			j.ask("crontab would change the user's scheduled jobs")
		}
	case "git":
		if git, _ := gitcall.Read(c); git.Verb == "config" {
			j.gitConfig(git)
		}
	default:
		j.serversVerb(c)
	}
}

// serversVerb judges "AGENT mcp add" and its like.
func (j *judge) serversVerb(c effect.Call) {
	if name := agents.Name(c.Name); !slices.Contains(agents.Names(), name) || !name.Agent().ManagesServers {
		return
	}
	if i := slices.Index(c.Args, "mcp"); i >= 0 && i+1 < len(c.Args) && !hasFlag(c.Args[i+1:min(i+3, len(c.Args))], "help", "h") {
		if verb := c.Args[i+1]; strings.HasPrefix(verb, "add") || verb == "remove" {
			j.ask(c.Name + " mcp " + word.Show(verb) + " would change the servers that the agent starts")
		}
	}
}

// runningKeys are the settings of git that name a program or more configuration, or that make a push forced.
const runningKeys edges.Words = "alias.* core.hookspath core.fsmonitor core.editor core.pager core.sshcommand core.askpass core.gitproxy " +
	"core.alternaterefscommand sequence.editor credential.*helper filter.* diff.external diff.*.command diff.*.textconv merge.*.driver " +
	"difftool.*.cmd difftool.*.path mergetool.*.cmd mergetool.*.path gpg.*program gpg.ssh.defaultkeycommand pager.* hook.* include.path " +
	"includeif.* init.templatedir interactive.difffilter uploadpack.packobjectshook trailer.*.cmd trailer.*.command submodule.*.update " +
	"remote.*.uploadpack remote.*.receivepack remote.*.mirror remote.*.push protocol.allow protocol.ext.allow"

// gitConfig lets through settings such as user.name, which run nothing.
func (j *judge) gitConfig(git gitcall.Call) {
	options, operands := getopt.Spec{Valued: []string{"-f", "-t", "--file", "--blob", "--type", "--default", "--comment", "--value"}}.Split(git.Args)
	verb := ""
	if len(operands) > 0 && !strings.Contains(operands[0], ".") && edges.Words("get list set unset edit rename-section remove-section").Has(operands[0]) {
		verb = operands[0]
		var more []getopt.Option
		more, operands = getopt.Spec{Valued: []string{"-f", "-t", "--file", "--type", "--comment", "--value"}}.Split(operands[1:])
		options = append(options, more...)
	}
	sections := strings.HasSuffix(verb, "-section") || getopt.Has(options, "--rename-section", "--remove-section")
	switch {
	case verb == "edit" || getopt.Has(options, "-e", "--edit"):
		j.ask("git config would open git's configuration for any change")
	case verb == "get" || verb == "list" || getopt.Has(options, "-l", "--list", "--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color"):
	case sections:
		for _, section := range operands {
			if prefix := before(strings.ToLower(section), ".") + "."; runningKeys.Any(func(key string) bool { return strings.HasPrefix(key, prefix) }) {
				j.ask("git config would change the section " + word.Show(section) + ", which can name programs that git runs")
			}
		}
	case len(operands) > 1 || len(operands) == 1 && (verb == "unset" || getopt.Has(options, "--unset", "--unset-all")):
		if runningKeys.Match(strings.ToLower(operands[0])) {
			j.ask("git config would change " + word.Show(operands[0]) + ", which decides what git runs")
		}
	}
}
