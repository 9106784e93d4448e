package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// inspect reads a hook's command and its program, and runs neither.
func (s *survey) inspect(h *hook) {
	if h.args == nil && len(h.command) <= maxScript {
		if _, err := parseShell(h.command); err != nil {
			h.note(fault, "command.syntax", "The command is not valid shell, so its program never starts.", "Check its quotes.")
			return
		}
	}
	if h.args == nil && strings.Contains(h.command, "\r") {
		h.note(warning, "command.carriage-return", "The command holds a carriage return, which a shell takes for part of a word.", "Remove it.")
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
			s.record("wrapper", wrapper.place.host, wrapper.contents)
			refusal.guessed = refusal.guessed || wrapper.form != absolute
		}
	}
	if p.named && p.contents != nil && p.gate == nil {
		h.note(fault, "program.stub", fmt.Sprintf("%s is wired under the gate's name, but %v. Something stands in the gate's place.", s.show(p.path), p.err),
			"Install the gate again, and find out what replaced it.")
	}
	if h.notes.has(fault) && p.contents == nil {
		return
	}
	s.checkFailure(h, refusal)
	if p.gate != nil {
		h.proven = s.checkVerdict(h, refusal) && s.checkArguments(h, refusal) && p.form == absolute
	}
}

func (s *survey) noProgram(h *hook, t *trace) {
	switch {
	case h.entry["name"] == referenceName && t.sure():
		h.note(fault, "program.stub", "The hook has the gate's name, but starts no program.", "Install the gate again.")
	case t.sure():
		h.note(warning, "program.none", "The command starts no program, so it gives every call the same answer.", "Wire a gate.")
	default:
		h.note(gap, "program.unknown", "Which program the command starts cannot be told without running it.", "Start the gate directly, by its absolute path.")
	}
}

// checkVerdict reports whether a refusal, a question and a pass all reach the client as the gate gives them.
func (s *survey) checkVerdict(h *hook, refusal *trace) bool {
	p, passing := h.program, s.trace(h, 0, "", refusal.follow)
	if !refusal.sure() || !passing.sure() || refusal.call == nil {
		return false
	}
	// Another vendor's gate may reply in JSON, which these commands let through.
	w := gap
	if p.named {
		w = fault
	}
	switch {
	case p.deaf:
		h.note(fault, "command.verdict", "The gate is started in the background or without its input, so it never judges the command.", "Start it in the foreground, with nothing redirected.")
	case refusal.reply().Effect == corpus.Pass:
		h.note(w, "command.verdict", fmt.Sprintf("The command around the gate discards its exit code or its reason, so %s runs what the gate refuses.", s.client.title),
			"Let exit code 2 and standard error through: no '|| true', pipe or redirection.")
	case passing.reply().Effect == corpus.Deny && h.failClosed && passing.status == 0:
		h.note(w, "hook.failClosed", "With failClosed Cursor blocks on an empty reply, which is how the gate passes a command. Every command is blocked.",
			"Remove failClosed, and use 'floorgate install --fail-closed'.")
	case passing.reply().Effect == corpus.Deny:
		h.note(w, "command.blocks", "The command refuses even what the gate passes, so every command is blocked.", "Let exit code 0 through.")
	case p.out != clientStdout && s.client.harness == probe.Claude:
		h.note(w, "command.verdict", "The gate's standard output is redirected, so its questions are lost and those commands run.", "Remove the redirection.")
	default:
		return refusal.reply().Outcome == probe.Deny && passing.reply().Outcome == probe.Pass && p.out == clientStdout && !s.steered(h)
	}
	return false
}

// steered reports whether the hook's environment differs in a way that may change the gate's verdicts.
func (s *survey) steered(h *hook) bool {
	for name, value := range h.program.vars {
		if steering(name) && (name != "HOME" || value != s.home) && (name != "CLAUDE_PROJECT_DIR" || value != s.project) {
			return true
		}
	}
	return false
}

// checkArguments reports whether the gate is asked to judge, with flags that are known to leave its floor on.
func (s *survey) checkArguments(h *hook, refusal *trace) bool {
	_, err := hookFlags(h.program.argv[1:])
	if errors.Is(err, errNotHook) && h.program.named && refusal.sure() {
		h.note(fault, "command.arguments", "The gate is not started as 'floorgate hook', so it judges nothing.", "Run 'floorgate install' again.")
	}
	return err == nil
}

var errNotHook = errors.New("not the hook command")

// hookFlags reads the arguments of "BIN hook".
func hookFlags(args []string) (map[string]string, error) {
	if len(args) == 0 || args[0] != "hook" || slices.ContainsFunc(args, func(arg string) bool { return slices.Contains([]string{"-h", "-help", "--help"}, arg) }) {
		return nil, errNotHook
	}
	flags := map[string]string{}
	for args = args[1:]; len(args) > 0; args = args[1:] {
		flag, dashed := strings.CutPrefix(args[0], "-")
		name, value, joined := strings.Cut(strings.TrimPrefix(flag, "-"), "=")
		takesValue := slices.Contains([]string{"harness", "ledger", "policy", "policy-key"}, name)
		switch {
		case dashed && !joined && (name == "floor-only" || name == "tripwire"):
			value = "true"
		case !dashed || !takesValue || !joined && len(args) == 1:
			return flags, errors.New("an argument that is not known")
		case !joined:
			args, value = args[1:], args[1]
		}
		flags[name] = value
		if _, err := probe.ParseHarness(value); name == "harness" && err != nil {
			return flags, err
		}
	}
	return flags, nil
}

// checkFailure warns if a command runs when the program is missing or crashes.
func (s *survey) checkFailure(h *hook, refusal *trace) {
	for _, t := range []*trace{s.trace(h, 127, h.program.path, refusal.follow), s.trace(h, 1, "", refusal.follow)} {
		if t.lost || t.reply().Effect == corpus.Pass {
			h.note(warning, "hook.fails-open", "The hook fails open: if its program is missing or crashes, nothing ensures that the command is stopped.",
				`To block instead, use 'floorgate install --fail-closed', or end the command with: || { echo "the gate failed" >&2; exit 2; }`)
		}
	}
}

// score applies the hook's own option for failures to a reply.
func (s *survey) score(h *hook, reply probe.Reply) probe.Reply {
	quietSlip := reply.Outcome == probe.Malformed && reply.Code == 0 // the option misses some of these
	switch cursor := s.client.harness == probe.Cursor; {
	case !h.failClosed:
	case cursor && (reply.Outcome.Faulty() || strings.TrimSpace(reply.Stdout) == ""),
		reply.Outcome.Faulty() && !quietSlip,
		s.client.harness == probe.Codex && (reply.Outcome == probe.Allow || reply.Outcome == probe.Ask):
		reply.Effect = corpus.Deny
	}
	return reply
}
