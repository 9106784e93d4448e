package install

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Wiring is what an agent's settings say about the gate.
type Wiring struct {
	Hooks    []WiredHook // the hooks that the agent will run, and whose refusals reach it
	Problems []Problem   // what keeps any other hook of the gate from doing so
	Notes    []string    // what is worth knowing, and stops no hook
	Files    []string    // the agent's own files that have a hook for the gate, sound or not
}

// A WiredHook is a hook that works, with the layers that its flags choose.
type WiredHook struct {
	Hook
	Layers gateconfig.Layers
}

// Wired reports whether the agent will call the gate.
func (w Wiring) Wired() bool { return len(w.Hooks) > 0 }

// A Problem is one reason for which a hook protects nothing. Its text quotes paths as they are.
type Problem struct {
	Cause   string `json:"cause"`
	Fix     string `json:"fix"`
	Pending bool   `json:"pending,omitempty"` // nothing is wrong, but the user has yet to give an approval
}

const fixInstall = `Run "floorgate install".`

// A gateHook is one entry of the settings that starts the gate.
type gateHook struct {
	entry *agents.Hook
	gateCall
	layers gateconfig.Layers
	// blocksAll says that it refuses every call, so that no other hook makes up for it.
	blocksAll bool
}

// Check reads an agent's settings as it would on starting in the target's project. It runs nothing. It cannot see
// the agent's own flags, or settings that come from a server.
func Check(name agents.Name, target Target) (w Wiring) {
	m, err := target.open()
	if err != nil {
		return Wiring{Problems: []Problem{{Cause: err.Error(), Fix: "Name a folder that exists."}}}
	}
	s := name.Agent().Read(m)
	hooks := gateHooks(s, target.Home)
	var sound []*gateHook
	for _, h := range hooks {
		if !h.entry.File.Borrowed && !slices.Contains(w.Files, h.File) {
			w.Files = append(w.Files, h.File)
		}
		if h.examine(s); h.entry.Notes.Clear() {
			sound = append(sound, h)
		}
		if h.entry.MeantForShell || !slices.ContainsFunc(hooks, func(other *gateHook) bool { return other.entry.MeantForShell }) {
			w.add(h.entry.Notes)
		}
	}
	overall := slices.Concat(s.Notes, missedTools(s, sound, hooks))
	w.add(slices.Concat(overall, s.Ignored))
	if overall.Clear() && !slices.ContainsFunc(hooks, func(h *gateHook) bool { return h.blocksAll }) {
		for _, h := range sound {
			w.Hooks = append(w.Hooks, WiredHook{h.Hook, h.layers})
		}
	}
	if !w.Wired() && len(w.Problems) == 0 {
		w.Problems = []Problem{{Cause: "no hook calls floorgate", Fix: fixInstall}}
	}
	return w
}

func gateHooks(s *agents.Settings, home string) (hooks []*gateHook) {
	for _, entry := range s.Hooks {
		if c, ok := recognise(entry.Command, entry.Args, home); ok {
			c.File = s.Host(entry.File.Path)
			hooks = append(hooks, &gateHook{entry: entry, gateCall: c})
		}
	}
	return hooks
}

// add sorts notes into problems and remarks.
func (w *Wiring) add(notes agents.Notes) {
	for _, n := range notes {
		cause := strings.TrimSuffix(n.Detail, ".")
		if n.Subject != "" {
			cause += " (" + n.Subject + ")"
		}
		problem, remark := Problem{cause, n.Fix, n.AwaitsApproval()}, strings.TrimSpace(cause+". "+n.Fix)
		switch {
		case n.Level >= agents.Inconclusive && !slices.Contains(w.Problems, problem):
			w.Problems = append(w.Problems, problem)
		case (n.Level == agents.Warning || n.Level == agents.Unchecked && n.ID == "settings.import") && !slices.Contains(w.Notes, remark):
			w.Notes = append(w.Notes, remark)
		}
	}
}

// examine adds what is wrong with the gate's command and its program.
func (h *gateHook) examine(s *agents.Settings) {
	fail := func(detail, fix string) { h.entry.Note(agents.Failed, "command", detail, fix) }
	blockAll := func(why, fix string) {
		fail("The hook refuses every call, because "+why+".", fix)
		h.blocksAll = h.blocksAll || !slices.ContainsFunc(h.entry.Notes, func(n agents.Note) bool { return n.Level == agents.Failed && n.ID != "command" })
	}
	flags, err := gateconfig.ParseHook(h.Args)
	switch h.layers = flags.Layers; {
	case !h.onlyRunsTheGate():
		fail("The hook does more than run the gate, so a refusal may not reach the agent.",
			`Remove it by hand and run "floorgate install", or test it with "floorcheck audit --run".`)
	case errors.Is(err, flag.ErrHelp):
		fail("The hook asks for help, and so judges nothing.", fixInstall)
	case err != nil:
		blockAll(fmt.Sprintf("its flags are wrong (%v)", err), fixInstall)
	case s.Agent.HereDocument && h.ending != "" && !h.braced:
		blockAll(s.Agent.Title+" appends the payload to the command, where it does not reach the gate", fixInstall)
	case h.entry.BlocksOnSilence:
		blockAll("it sets failClosed, and the gate passes a call in silence", `Run "floorgate install --fail-closed".`)
	}
	if err := CheckProgram(h.Program); err != nil {
		fail(fmt.Sprintf("The hook cannot run: %v.", err), fixInstall)
	} else if at, _ := s.Locate(h.Program); at.Info != nil && s.Exposure(at) != nil && s.Exposure(at).Certain {
		fail(fmt.Sprintf("%s %s, so somebody else can replace the gate.", s.Exposure(at).Path, s.Exposure(at).How), "Run chmod go-w on it.")
	} else if s.IgnoresExitCode2 && !isThisProgram(h.Program) {
		fail("This version of "+s.Agent.Title+" ignores exit code 2, and another release of the gate may refuse in no other way.",
			"Update "+s.Agent.Title+`, or run "floorgate install".`)
	}
	if h.entry.Notes.Clear() {
		h.suggestInstall(s)
	}
}

// suggestInstall says where an install would improve a hook that works.
func (h *gateHook) suggestInstall(s *agents.Settings) {
	suggest := func(detail string) { h.entry.Note(agents.Warning, "command", detail, fixInstall) }
	if h.entry.Timeout <= gate.Deadline {
		suggest(fmt.Sprintf("The gate may take %v over a hard command. If the timeout ends first, the command runs.", gate.Deadline))
	}
	switch script := h.fallback(); {
	case h.entry.FailClosed && h.ending == "", h.FailClosed && h.braced:
	case h.FailClosed:
		suggest("This hook would refuse every call in Cursor, which also loads Claude Code's settings.")
	case script == "":
		suggest("If the gate cannot run, this hook lets even a destructive command through, and tells nobody.")
	case fallbackProblem(script, s) != "":
		suggest(fallbackProblem(script, s))
	}
}

// missedTools names the tools that the sound hooks do not see. The floor needs only the shells.
func missedTools(s *agents.Settings, sound, all []*gateHook) agents.Notes {
	if len(sound) == 0 {
		return nil
	}
	var entries []*agents.Hook
	for _, h := range sound {
		entries = append(entries, h.entry)
	}
	notes, missed := s.MissedShells(entries), []string(nil)
	for _, event := range s.Agent.Layout.Events {
		missed = append(missed, slices.DeleteFunc(slices.Clone(event.FileTools), func(tool string) bool {
			return slices.ContainsFunc(all, func(h *gateHook) bool { return h.layers.FloorOnly || h.entry.Sees(tool) })
		})...)
	}
	if len(missed) > 0 && !sound[0].entry.File.Borrowed {
		notes.Add(agents.Warning, "hook.matcher", sound[0].entry.Place,
			"The hook is not called for the tools "+strings.Join(missed, ", ")+", so they can change executable configuration unasked.", fixInstall)
	}
	return notes
}
