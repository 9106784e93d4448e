package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// Wiring is what an agent's settings say about the gate.
type Wiring struct {
	Hooks    []Hook    // the hooks that the agent will run, and whose refusals reach it
	Problems []Problem // what keeps any other hook of the gate from doing so
	Notes    []string  // what could not be checked
	Files    []string  // the files that have a hook for the gate, sound or not
}

// Wired reports whether the agent will call the gate.
func (w Wiring) Wired() bool { return len(w.Hooks) > 0 }

// A Problem is one reason for which a hook protects nothing. Its text quotes paths as they are.
type Problem struct {
	Cause   string `json:"cause"`
	Fix     string `json:"fix"`
	Pending bool   `json:"pending,omitempty"` // nothing is wrong, but the user has yet to give an approval
}

const (
	fixInstall = `Run "floorgate install".`
	fixFile    = "Correct that file."
	fixSetting = "Remove that setting."
)

// Check reads an agent's settings as it would on starting in the site's project. It runs nothing. It
// cannot see the agent's own flags, or settings that come from a server or a plugin.
func Check(name harness.Name, site Site) Wiring {
	in := &inspection{agent: site.agent(name), site: site, programs: map[string]error{}}
	if in.inspect == nil {
		return Wiring{Problems: []Problem{{Cause: fmt.Sprintf("%q is no known agent", name), Fix: "Use claude, codex, gemini, cursor or copilot."}}}
	}
	in.inspect(in)
	if !in.Wired() && len(in.Problems) == 0 {
		in.report(Problem{Cause: "no hook calls floorgate", Fix: fixInstall})
	}
	return in.Wiring
}

// An inspection is one run of Check.
type inspection struct {
	agent
	Wiring
	site     Site
	loaded   []string
	programs map[string]error
}

func (in *inspection) report(problems ...Problem) {
	for _, p := range problems {
		if !slices.Contains(in.Problems, p) {
			in.Problems = append(in.Problems, p)
		}
	}
}

func (in *inspection) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(in.Notes, text) {
		in.Notes = append(in.Notes, text)
	}
}

// inProject returns paths under the project, or none if the site has no project.
func (in *inspection) inProject(names ...string) []string {
	if in.site.Project == "" {
		return nil
	}
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(in.site.Project, name))
	}
	return paths
}

// judge sorts the gate's handlers into hooks and problems. obstacles gives the agent's own reasons not to
// run one.
func (in *inspection) judge(layers []*layer, obstacles func(handler) []Problem) {
	for _, l := range layers {
		if l.broken != nil {
			in.report(in.unusable([]*layer{l})...)
			continue
		}
		handlers := in.handlers(l)
		if len(handlers) > 0 {
			in.Files = append(in.Files, l.path)
		}
		if len(handlers) > maxPlaces {
			in.report(Problem{Cause: fmt.Sprintf("%s calls the gate more than %d times", l.path, maxPlaces), Fix: fixFile})
			continue
		}
		in.accept(slices.DeleteFunc(handlers, func(h handler) bool {
			problems := append(in.faults(h), obstacles(h)...)
			in.report(problems...)
			return len(problems) > 0
		}))
	}
}

// accept records each hook of one file whose sound handlers cover the tools between them.
func (in *inspection) accept(handlers []handler) {
	for len(handlers) > 0 {
		first := handlers[0]
		same := func(h handler) bool { return h.Program == first.Program && slices.Equal(h.Args, first.Args) }
		missed := in.tools(!slices.Contains(first.Args, "--floor-only"))
		for _, h := range handlers {
			missed = slices.DeleteFunc(missed, func(tool string) bool { return same(h) && in.covers(h, tool) })
		}
		if len(missed) == 0 {
			in.Hooks = append(in.Hooks, first.Hook)
		} else {
			in.report(Problem{Cause: fmt.Sprintf("the hook in %s is not called for the tools %s", first.File, strings.Join(missed, ", ")), Fix: fixInstall})
		}
		handlers = slices.DeleteFunc(handlers, same)
	}
}

// switchedOff returns a problem if the first layer to set a switch turns hooks off.
func switchedOff(layers []*layer, off bool, keys ...string) []Problem {
	if isOff, from := setting(layers, off, keys...); isOff {
		return []Problem{{Cause: fmt.Sprintf("%s sets %s to %t", from.path, strings.Join(keys, "."), off), Fix: fixSetting}}
	}
	return nil
}

// unusable returns a problem for each broken layer, for an agent that does not start with one.
func (in *inspection) unusable(layers []*layer) (problems []Problem) {
	for _, l := range layers {
		if l.broken != nil {
			problems = append(problems, Problem{Cause: fmt.Sprintf("%s cannot use %v", in.title, l.broken), Fix: fixFile})
		}
	}
	return problems
}

// managedPreferences notes a macOS configuration profile, which the gate has no reader for.
func (in *inspection) managedPreferences(domain string) {
	dir := filepath.Join(in.site.Root, "/Library/Managed Preferences")
	for _, path := range []string{filepath.Join(dir, domain+".plist"), filepath.Join(dir, filepath.Base(in.site.Home), domain+".plist")} {
		if exists(path) {
			in.note(`%s can switch hooks off and was not read. "floorcheck audit" reads it.`, path)
		}
	}
}
