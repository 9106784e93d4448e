package supervise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// recognise returns the agent that a command line starts, and that agent's arguments. It sees through the
// usual launchers, but not into a script.
func recognise(argv []string) (agent agents.Name, args []string, ok bool) {
	launchers := strings.Fields("env timeout gtimeout nice nohup time caffeinate stdbuf npx bunx pnpx npm pnpm yarn node mise")
	if !slices.Contains(launchers, word.Program(argv[0])) {
		agent, ok = agentNamed(argv[0])
		return agent, argv[1:], ok
	}
	for i, arg := range argv {
		beforeSlash, _, _ := strings.Cut(arg, "/")
		if agent, ok := agentNamed(arg); ok && !strings.Contains(beforeSlash, "=") {
			return agent, argv[i+1:], true
		}
	}
	return "", nil, false
}

// agentNamed knows the agents' programs, and their packages with any version.
func agentNamed(program string) (agents.Name, bool) {
	name, _, _ := strings.Cut(word.Program(program), "@")
	for _, suffix := range []string{".js", "-code", "-cli", "-agent"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return agents.Name(name), slices.Contains(agents.Names(), agents.Name(name))
}

// checkSwitches finds a flag or variable with which an agent skips the hooks in its settings.
func checkSwitches(agent agents.Name, args []string, getenv func(string) string) error {
	if flag := agent.Agent().OffFlagIn(strings.Join(flagsAmong(args), " ")); flag != "" {
		return fmt.Errorf("%s can make %s skip its hooks.\nStart it without that flag", flag, agent)
	}
	for _, name := range agent.Agent().OffVariables {
		if value := getenv(name); value != "" && value != "0" && value != "false" {
			return fmt.Errorf("%s makes %s skip its hooks.\nUnset that variable", name, agent)
		}
	}
	return nil
}

// claudePermissions let Claude Code edit files and run commands without a prompt. The hook still judges each call.
const claudePermissions = "--permission-mode acceptEdits --allowedTools Bash"

// lacksPermissions reports whether Claude Code is started without a person and without a flag that lets it work.
func lacksPermissions(agent agents.Name, args []string) bool {
	return agent == agents.Claude && (slices.Contains(args, "-p") || slices.Contains(args, "--print")) && !slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "--") && (strings.Contains(arg, "permission") || strings.HasPrefix(arg, "--allowed"))
	})
}

// flagsAmong keeps each flag and the word after it, without spaces, so that a prompt that mentions a flag is left out.
func flagsAmong(args []string) (words []string) {
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") || i > 0 && strings.HasPrefix(args[i-1], "-") {
			words = append(words, strings.ReplaceAll(arg, " ", ""))
		}
	}
	return words
}
