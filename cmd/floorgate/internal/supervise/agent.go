package supervise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// recognise returns the agent that a command line starts, and that agent's arguments. It sees through the
// usual launchers, but not into a script.
func recognise(argv []string) (agent harness.Name, args []string, ok bool) {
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
func agentNamed(program string) (harness.Name, bool) {
	name, _, _ := strings.Cut(word.Program(program), "@")
	for _, suffix := range []string{".js", "-code", "-cli", "-agent"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return harness.Name(name), slices.Contains(harness.Names(), harness.Name(name))
}

// checkSwitches finds a flag or variable with which an agent skips the hooks in its settings.
func checkSwitches(agent harness.Name, args []string, getenv func(string) string) error {
	var flags, variables []string
	switch agent {
	case harness.Claude:
		flags = []string{"--bare", "--safe-mode", "--restricted", "--setting-sources"}
		variables = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}
	case harness.Codex:
		flags = []string{"--ignore-user-config"}
	}
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch value = strings.ReplaceAll(value, " ", ""); {
		case slices.Contains(flags, flag),
			flag == "--settings" && strings.Contains(value, `"disableAllHooks":true`),
			agent == harness.Codex && flag == "--disable" && strings.HasSuffix(value, "hooks"),
			agent == harness.Codex && (flag == "-c" || flag == "--config") && strings.HasSuffix(value, "hooks=false"):
			return fmt.Errorf("%s can make %s skip its hooks.\nStart it without that flag", flag, agent)
		}
	}
	for _, name := range variables {
		if value := getenv(name); value != "" && value != "0" && value != "false" {
			return fmt.Errorf("%s makes %s skip its hooks.\nUnset that variable", name, agent)
		}
	}
	return nil
}
