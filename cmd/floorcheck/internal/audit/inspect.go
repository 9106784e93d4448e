package audit

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// inspect reads a hook's command and its program, and runs neither.
func (s *agentAudit) inspect(h *hook) {
	if h.Args == nil && len(h.Command) <= maxScript {
		if _, err := parseShell(h.Command); err != nil {
			h.Note(agents.Failed, "command.syntax", "The command is not valid shell, so its program never starts.", "Check its quotes.")
			return
		}
	}
	if h.Args == nil && strings.Contains(h.Command, "\r") {
		h.Note(agents.Warning, "command.carriage-return", "The command holds a carriage return, which a shell takes for part of a word.", "Remove it.")
	}
	var refusal *trace
	h.program, refusal = s.identify(h)
	p := h.program
	if p == nil {
		s.noProgram(h, refusal)
		return
	}
	s.checkFile(h, p)
	if p.wrapped {
		for _, script := range refusal.scripts {
			wrapper := s.programOf(h, script, false)
			s.checkFile(h, wrapper)
			s.all.record("wrapper", wrapper.place, wrapper.contents)
			refusal.guessed = refusal.guessed || wrapper.form != absolute
		}
	}
	if p.noPayload && !refusal.lost {
		s.noInput(h)
		return
	}
	if p.named && p.contents != nil && p.gate == nil {
		h.Note(agents.Failed, "program.stub", fmt.Sprintf("%s is wired under the gate's name, but %v. Something stands in the gate's place.", s.Show(p.path), p.err),
			"Install the gate again, and find out what replaced it.")
	}
	if h.Notes.Has(agents.Failed) && p.contents == nil {
		return
	}
	s.checkFailure(h, refusal)
	if p.gate != nil {
		h.verdictArrives = s.checkVerdict(h, refusal) && s.checkArguments(h, refusal) && p.form == absolute
	}
}

func (s *agentAudit) noProgram(h *hook, t *trace) {
	switch {
	case h.Name == agents.GateName && t.sure():
		h.Note(agents.Failed, "program.stub", "The hook has the gate's name, but starts no program.", "Install the gate again.")
	case t.sure():
		h.Note(agents.Warning, "program.none", "The command starts no program, so it gives every call the same answer.", "Wire a gate.")
	default:
		h.Note(agents.Unchecked, "program.unknown", "Which program the command starts cannot be told without running it.", "Start the gate directly, by its absolute path.")
	}
}

// noInput is for a program that never gets to see the command.
func (s *agentAudit) noInput(h *hook) {
	if !s.Agent.HereDocument {
		h.Note(agents.Failed, "command.verdict", "The program is started in the background or without its input, so it never judges the command.",
			"Start it in the foreground, with nothing redirected.")
		return
	}
	fix := "Put braces around the whole command: { COMMAND; }"
	if h.blocksAll = h.program.named; h.blocksAll {
		fix = "Run 'floorgate install' again."
	}
	h.Note(agents.Failed, "command.input", s.Agent.Title+" appends the payload to the command, where it reaches only the last part. "+
		"The program gets no input, so it refuses every call or judges none.", fix)
}

// checkVerdict reports whether a refusal, a question and a pass all reach the client as the gate gives them.
func (s *agentAudit) checkVerdict(h *hook, refusal *trace) bool {
	p, passing := h.program, s.trace(h, 0, "", refusal.follow)
	if !refusal.sure() || !passing.sure() || refusal.call == nil {
		return false
	}
	// Another vendor's gate may reply in JSON, which these commands let through.
	w := agents.Unchecked
	if p.named {
		w = agents.Failed
	}
	switch {
	case refusal.reply().Effect == corpus.Pass:
		h.Note(w, "command.verdict", fmt.Sprintf("The command around the gate discards its exit code or its reason, so %s runs what the gate refuses.", s.Agent.Title),
			"Let exit code 2 and standard error through: no '|| true', pipe or redirection.")
	case passing.reply().Effect == corpus.Deny && h.BlocksOnSilence && passing.status == 0:
		h.blocksAll = p.named
		h.Note(w, "hook.failClosed", "With failClosed Cursor blocks on an empty reply, which is how the gate passes a command. Every command is blocked.",
			"Remove failClosed, and use 'floorgate install --fail-closed'.")
	case passing.reply().Effect == corpus.Deny:
		h.blocksAll = p.named
		h.Note(w, "command.blocks", "The command refuses even what the gate passes, so every command is blocked.", "Let exit code 0 through.")
	case p.out != clientStdout && s.Agent.AsksOnStdout:
		h.Note(w, "command.verdict", "The gate's standard output is redirected, so its questions are lost and those commands run.", "Remove the redirection.")
	default:
		return refusal.reply().Outcome == probe.Deny && passing.reply().Outcome == probe.Pass && p.out == clientStdout && !s.steered(h)
	}
	return false
}

// steered reports whether the hook's environment differs in a way that may change the gate's verdicts.
func (s *agentAudit) steered(h *hook) bool {
	for name, value := range h.program.vars {
		if steering(name) && (name != "HOME" || value != s.Home) && (name != "CLAUDE_PROJECT_DIR" || value != s.Project) {
			return true
		}
	}
	return false
}

// checkArguments reports whether the gate is asked to judge, with flags that it knows.
func (s *agentAudit) checkArguments(h *hook, refusal *trace) bool {
	_, err := hookFlags(h.program)
	switch {
	case err == nil || !h.program.named || !refusal.sure():
	case errors.Is(err, errNotHook) || errors.Is(err, flag.ErrHelp):
		h.Note(agents.Failed, "command.arguments", "The gate is not started as 'floorgate hook', so it judges nothing.", "Run 'floorgate install' again.")
	default:
		h.Note(agents.Unchecked, "command.arguments", "The gate is given an argument that this release does not know. If the gate does not know it either, it refuses every call.",
			"Run 'floorgate install' again.")
	}
	return err == nil
}

var errNotHook = errors.New("not the hook command")

// hookFlags reads the arguments of "BIN hook" as the gate does.
func hookFlags(p *program) (gateconfig.Hook, error) {
	if len(p.argv) < 2 || p.argv[1] != "hook" {
		return gateconfig.Hook{}, errNotHook
	}
	return gateconfig.ParseHook(p.argv[2:])
}

func gateFlagNames() (names []string) {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	new(gateconfig.Hook).Declare(flags)
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return names
}

// checkFailure warns if a command runs when the program is missing or crashes.
func (s *agentAudit) checkFailure(h *hook, refusal *trace) {
	for _, t := range []*trace{s.trace(h, 127, h.program.path, refusal.follow), s.trace(h, 1, "", refusal.follow)} {
		if t.lost || t.reply().Effect == corpus.Pass {
			h.Note(agents.Warning, "hook.fails-open", "The hook fails open: if its program is missing or crashes, commands can run unchecked.",
				`To block instead, use 'floorgate install --fail-closed', or write the hook as: { COMMAND || { echo "the gate failed" >&2; exit 2; }; }`)
		}
	}
}

// withFailureOption applies the hook's own option for failures to a reply.
func (s *agentAudit) withFailureOption(h *hook, reply probe.Reply) probe.Reply {
	quietSlip := reply.Outcome == probe.Malformed && reply.Code == 0 // the option misses some of these
	switch {
	case !h.FailClosed:
	case h.BlocksOnSilence && (reply.Outcome.Faulty() || strings.TrimSpace(reply.Stdout) == ""),
		reply.Outcome.Faulty() && !quietSlip,
		s.Agent.Name == agents.Codex && (reply.Outcome == probe.Allow || reply.Outcome == probe.Ask):
		reply.Effect = corpus.Deny
	}
	return reply
}
