package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
)

// gateLike reports whether the hook is meant as a gate, whatever state it is in.
func (h *hook) gateLike() bool {
	return h.entry["name"] == referenceName || h.program != nil && (h.program.named || h.program.gate != nil)
}

func (h *hook) seesShell() bool { return h.shell != missed }

// narrow keeps the hooks that pass a test, if any does.
func narrow(hooks []*hook, keep func(*hook) bool) []*hook {
	if kept := slices.DeleteFunc(slices.Clone(hooks), func(h *hook) bool { return !keep(h) }); len(kept) > 0 {
		return kept
	}
	return hooks
}

// gates picks the hooks that the audit is about. A formatter or a logger beside a gate is not one of them.
func (s *survey) gates() []*hook {
	for _, h := range s.hooks {
		s.inspect(h)
	}
	gates := narrow(narrow(s.hooks, (*hook).gateLike), (*hook).seesShell)
	for _, h := range gates {
		s.checkTwins(h)
	}
	for _, h := range s.hooks {
		if !h.gateLike() && !slices.Contains(gates, h) {
			s.notes.add(gap, "hook.other", h.subject, "This further hook was neither audited nor run. Some agents let a hook rewrite a command.", "")
		}
	}
	return gates
}

// checkTwins is for the clients that run a repeated command once, and may keep the copy that cannot block.
func (s *survey) checkTwins(h *hook) {
	cannotBlock := func(n note) bool { return n.weight == fault && (n.id == "hook.timeout" || n.id == "hook.async") }
	for _, twin := range s.hooks {
		if s.client.dropsRepeats && twin != h && twin.command == h.command && twin.seesShell() && slices.ContainsFunc(twin.notes, cannotBlock) {
			h.note(doubt, "hook.repeated", s.client.title+" runs a repeated command once, and may keep the one at "+twin.subject+".", "Remove that one.")
		}
	}
}

// weigh settles what shows that a hook works.
func (a *auditor) weigh(ctx context.Context, s *survey, h *hook) error {
	v := a.vet(ctx, h)
	if v.constants.Status == verify.Pass && (h.program.named || !a.PageGiven) || h.program != nil && h.program.named {
		s.checkPolicy(h)
		a.stateFolders = append(a.stateFolders, s.xdgFolder(h, "XDG_STATE_HOME", ".local/state"))
	}
	if v.digest != "" {
		h.note(fact, "program", s.show(h.program.path)+" "+v.digest, "")
	}
	switch {
	case !h.notes.clear() || s.notes.has(fault):
	case !origin.MayRun(v.origin):
		h.note(doubt, "program.origin", "The program's origin is in doubt, so it is neither trusted nor run.", "See the result for its origin.")
	case a.Run:
		return a.sendCanaries(ctx, s, h)
	case h.proven && v.constants.Status == verify.Pass:
		h.evidence = "its edges match the page, and its verdict reaches the client"
	case v.constants.Status == verify.Pass:
		h.note(gap, "evidence", "The edges match, but the command is too involved to prove that the verdict reaches the client.", "Add --run to send it canaries.")
	default:
		h.note(gap, "evidence", "The hook is wired, but it has no matching edges, so nothing shows that it refuses anything.", "Add --run to send it canaries.")
	}
	return nil
}

// conclude gives the agent's result. It passes only with evidence for a hook that nothing stands against.
func (s *survey) conclude(gates []*hook) verify.Result {
	working := slices.DeleteFunc(slices.Clone(gates), func(h *hook) bool { return h.evidence == "" || !h.notes.clear() })
	all := slices.Clone(s.broken)
	for _, h := range gates {
		all = append(all, h.notes...)
	}
	if len(working) > 0 {
		all = append(all.softened(), s.reach(working)...)
	} else if len(gates) == 0 && !s.notes.has(doubt) {
		all.add(fault, "hook.none", s.show(s.folder()), s.client.title+" is here, and no settings that it loads have a pre-tool hook. Every command runs unchecked.",
			fmt.Sprintf("Run 'floorgate install --harness %s'. If the gate was wired before, a rewrite of the settings dropped it.", s.client.harness))
	}
	all = slices.Concat(s.notes, all, s.unseen())

	subject, findings := string(s.client.harness), all.findings()
	switch {
	case all.has(fault):
		return verify.Conclude(verify.Installation, subject, "no working gate: "+causes(all, fault), findings)
	case s.notes.has(doubt) || len(working) == 0 && all.has(doubt):
		return verify.Unfinished(verify.Installation, subject, "cannot be settled: "+causes(all, doubt), findings)
	case len(working) == 0:
		return verify.Unfinished(verify.Installation, subject, "a hook is wired, but nothing shows that it works; --run sends it canaries", findings)
	}
	h := working[0]
	summary := fmt.Sprintf("wired in %s; %s", h.source.name, h.evidence)
	if h.policy != "" {
		summary += "; policy: " + h.policy
	}
	return verify.Conclude(verify.Installation, subject, summary, findings)
}

func causes(all notes, w weight) string {
	var ids []string
	for _, n := range all {
		if n.weight == w && !slices.Contains(ids, n.id) {
			ids = append(ids, n.id)
		}
	}
	return strings.Join(ids, ", ")
}

// reach says what the working hooks establish, and what they leave uncovered.
func (s *survey) reach(working []*hook) (n notes) {
	for _, h := range working {
		n.add(fact, "evidence", h.subject, "The hook works: "+h.evidence+".", "")
	}
	first := working[0]
	if !slices.ContainsFunc(working, func(h *hook) bool {
		return h.source.scope != projectScope && !strings.Contains(h.command, "_PROJECT_DIR")
	}) {
		n.add(warning, "hook.project-only", first.subject, "The gate is wired for this project alone, so it is not called anywhere else.", "Wire it for the user as well.")
	}
	for _, tool := range first.misses {
		if slices.ContainsFunc(working, func(h *hook) bool { return !slices.Contains(h.misses, tool) }) {
			continue
		}
		const optIn = "CLAUDE_CODE_USE_POWERSHELL_TOOL"
		w, when := warning, "Where that tool is on, its"
		if s.system == "windows" || tool == "PowerShell" && (truthy(s.env[optIn]) || truthy(s.variable(optIn).value)) {
			w, when = fault, "That tool is on here, and its"
		}
		n.add(w, "hook.matcher", first.subject, fmt.Sprintf("The matcher misses the shell tool %s. %s commands run unchecked.", tool, when), "Add "+tool+" to the matcher.")
	}
	return n
}

// unseen lists what no disk shows.
func (s *survey) unseen() (n notes) {
	n.add(gap, "unseen", "", "Flags and variables given at launch, "+s.client.unseen+".", "")
	if s.project == "" {
		n.add(gap, "project", "", "No project was read. A project's settings can switch the user's hooks off.", "Name one with --project.")
	}
	return n
}
