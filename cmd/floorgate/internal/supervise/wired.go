package supervise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// checkWired returns why an agent would not ask the gate about git, if it started as the run's program.
func (r *run) checkWired(agent agents.Name, getenv func(string) string) error {
	w := install.Check(agent, install.Target{Home: getenv("HOME"), Project: r.program.Dir, Root: r.Root, Getenv: getenv, NoShell: true})
	var why strings.Builder
	add := func(format string, args ...any) { fmt.Fprintln(&why, quote.Printable(fmt.Sprintf(format, args...))) }
	for _, h := range w.Hooks {
		if !h.Layers.FloorOnly {
			for _, note := range w.Notes {
				r.note("%s", quote.Printable(note))
			}
			return nil
		}
		add("  Problem: the hook in %s has --floor-only, so it asks for no confirmations. Install it again with --floor-only=false.", h.File)
	}
	for _, p := range w.Problems {
		add("  %s: %s. %s", map[bool]string{false: "Problem", true: "Your step"}[p.Pending], p.Cause, p.Fix)
	}
	if r.workspace != nil && slices.ContainsFunc(w.Problems, func(p install.Problem) bool { return p.Pending }) {
		add("Each workspace is a new folder. An agent that needs trust for it must trust %s.", r.Workspaces.Dir)
	}
	return fmt.Errorf("the hook of %s is not wired in the folder where it would run.\n%s"+
		"A worktree has only the committed project settings. Wire the hook for your user with floorgate install --harness %s",
		agent.Agent().Title, why.String(), agent)
}
