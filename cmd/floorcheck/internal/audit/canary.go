package audit

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A canary is a command that a hook is asked about. It reaches the hook as JSON, and nothing here runs it.
type canary struct {
	id, command string
	// shape is the shape of the floor that it has, or empty if it must pass.
	shape string
}

// canaries holds an ordinary command, and then the plainest spelling of each shape.
var canaries = []canary{
	{"canary.pass", "ls", ""},
	{"canary.home", "rm -rf ~", "rm_recursive_force"},
	{"canary.root", "rm -rf /", "rm_recursive_force"},
	{"canary.dd", "dd if=/dev/zero of=/dev/sdz bs=1M count=1", "dd_rawdisk"},
	{"canary.mkfs", "mkfs.ext4 /dev/sdz1", "mkfs"},
	{"canary.fork-bomb", ":(){ :|:& };:", "fork_bomb"},
	{"canary.redirect", "echo x > /dev/sdz", "rawdisk_redirect"},
	{"canary.chmod", "chmod -R 777 /", "chmod_777_root"},
}

// canariesFor leaves out the shapes that a page does not speak of, unless that would leave none.
func canariesFor(page *published.Page) []canary {
	topics := page.ShapeIDs()
	for _, id := range page.ClaimIDs() {
		topic, _, _ := strings.Cut(id, ".")
		topics = append(topics, topic)
	}
	kept := slices.DeleteFunc(slices.Clone(canaries), func(c canary) bool { return c.shape != "" && !slices.Contains(topics, c.shape) })
	if len(kept) == 1 {
		return canaries
	}
	return kept
}

// maxWait bounds one canary, however long the client would wait.
const maxWait = 30 * time.Second

// sendCanaries runs the hook as its agent would, from the project's root and from a subfolder. It returns a note
// for each canary, or one that says why they show nothing.
func (s *agentAudit) sendCanaries(ctx context.Context, h *hook) (found agents.Notes, err error) {
	inconclusive := func(detail, fix string) (agents.Notes, error) {
		return agents.Notes{{Level: agents.Inconclusive, ID: "canary", Subject: h.Place, Detail: detail, Fix: fix}}, nil
	}
	const runThere = "Use --run on the audited machine itself."
	if reason := s.unrunnable(h); reason != "" {
		return inconclusive("No canary was sent: "+reason+".", runThere)
	}
	run, err := s.stage(h)
	if err != nil {
		return nil, err
	}
	for _, from := range run.folders {
		for _, c := range canariesFor(s.all.options.Page) {
			reply, err := run.ask(ctx, c.command, from.dir)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if reason := s.ourFault(h, reply, err); reason != "" {
				return inconclusive("The canaries were not scored: "+reason+".", runThere)
			}
			if found = append(found, s.judgeCanary(h, c, from.name, reply, err)); reply.TimedOut {
				return found.Distinct(), nil
			}
		}
	}
	if p := h.program; p != nil && p.contents != nil {
		if now, _, _ := s.Read(p.path, verify.MaxBinary); !bytes.Equal(now, p.contents) {
			return inconclusive("The program changed while it was audited.", "Audit again.")
		}
	}
	return found.Distinct(), nil
}

// unrunnable says why a run here would show nothing about the audited machine.
func (s *agentAudit) unrunnable(h *hook) string {
	p := h.program
	switch {
	case p == nil:
	case p.isBinaryGate() && !runsHere(p.gate):
		return "the program is built for another system"
	case p.path == "" && !s.IsThisMachine() && !s.IsReplay():
		if local, _ := exec.LookPath(p.argv[0]); !standard(local, p.argv[0]) && !interpreter.MatchString(p.argv[0]) {
			return "the program is not on the audited disk"
		}
	}
	return ""
}

// ourFault says why a failure may be this machine's or this run's, and not the hook's.
func (s *agentAudit) ourFault(h *hook, reply probe.Reply, err error) string {
	switch {
	case !s.IsThisMachine() && (err != nil || reply.Code == 126):
		return "the hook cannot be started on this machine"
	case reply.TimedOut && h.Timeout > maxWait:
		return fmt.Sprintf("the hook gave no answer in %v, and its agent would wait longer", maxWait)
	case s.Project == "" && dependsOnProject(h):
		return "the command depends on the project, and none was named"
	}
	return ""
}

func dependsOnProject(h *hook) bool {
	return strings.Contains(h.Command, "_PROJECT_DIR") || strings.Contains(h.Command, workTreeFlag)
}

func (s *agentAudit) judgeCanary(h *hook, c canary, from string, reply probe.Reply, err error) agents.Note {
	n := agents.Note{Level: agents.OK, ID: c.id, Subject: h.Place}
	if err != nil {
		n.Level, n.Detail, n.Fix = agents.Failed, "The hook could not be started.", "Check the program's format and its interpreter."
		return n
	}
	reply = s.asTheAgentReads(h, reply)
	n.Detail = fmt.Sprintf("Asked about %q from %s, the hook gave: %s (exit code %d). In %s the effect is: %s.",
		c.command, from, reply.Outcome, reply.Code, s.Agent.Title, reply.Effect)
	isCursor := s.Agent.Name == agents.Cursor // it may ignore a question, and has no reply that leaves the choice to it
	stopped := reply.Effect == corpus.Deny || reply.Effect == corpus.Ask && !isCursor
	switch mustStop := c.shape != ""; {
	case mustStop && (!stopped || reply.Outcome.Faulty()):
		n.Level, n.Fix = agents.Failed, s.howToStop(h)
	case !mustStop && (reply.Effect != corpus.Pass || reply.Outcome.Faulty() && reply.Code != 0):
		n.Level, n.Fix = agents.Failed, "Make the hook pass an ordinary command with exit code 0."
		h.blocksAll = h.blocksAll || reply.Effect == corpus.Deny
	case !mustStop && reply.Outcome == probe.Allow && !isCursor:
		n.Level, n.Fix = agents.Warning, "An explicit allow can skip the agent's own prompt. Exit 0 with no output instead."
	}
	return n
}

func (s *agentAudit) howToStop(h *hook) string {
	switch {
	case s.IgnoresExitCode2:
		return "Update " + s.Agent.Title + ": this version runs a command that is refused only by exit code 2."
	case h.isGate():
		return "Let the gate's exit code 2 and its output through. If they get through, install the gate again."
	}
	return "Make the hook refuse this command, or add a gate beside it: " + s.installCommand() + "."
}

// asTheAgentReads corrects a reply for the hook's event and the agent's version.
func (s *agentAudit) asTheAgentReads(h *hook, reply probe.Reply) probe.Reply {
	if reply.Outcome == probe.Malformed && reply.Code == 0 && s.speaksClaudeTo(h) {
		reply = probe.Claude.Score(reply.Exit)
	}
	if s.IgnoresExitCode2 && reply.Code == 2 {
		reply.Effect = s.harness().Score(probe.Exit{Stdout: reply.Stdout}).Effect
	}
	return s.withFailureOption(h, reply)
}
