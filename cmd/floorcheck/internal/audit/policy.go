package audit

import (
	"cmp"
	"path"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// gateEnvironment is the environment from which the reference gate finds its folders. given holds what the hook's
// command and the agent's settings add to the user's.
func (a *auditor) gateEnvironment(given variables) gateconfig.Env {
	return func(name string) string {
		if name == "HOME" {
			return a.Home
		}
		return cmp.Or(given[name], a.PathVariable(name))
	}
}

// checkPolicy says in what state the wired reference gate finds its policy, and notes where it keeps its records.
func (s *agentAudit) checkPolicy(h *hook) {
	env := s.all.gateEnvironment(h.program.vars)
	s.all.stateFolders = append(s.all.stateFolders, env.StateDir())
	flags, err := hookFlags(h.program)
	source := flags.PolicySource(env)
	switch {
	case err != nil:
		h.Note(agents.Unchecked, "policy", "Which policy the gate reads cannot be told from its command.", "")
	case flags.FloorOnly:
		h.policy = "none, with --floor-only"
		h.Note(agents.OK, "policy.floor-only", "The gate applies its floor alone, and reads no policy.", "")
	case !path.IsAbs(disk.Slashed(source.File)) || source.Key != "" && !path.IsAbs(disk.Slashed(source.Key)):
		h.Note(agents.Warning, "policy.relative", "The policy or its key has a relative path, so each project can supply its own.", "Give absolute paths.")
	default:
		s.notePolicy(h, s.Show(source.File), s.all.loadPolicy(source))
	}
}

func (a *auditor) loadPolicy(source gateconfig.Source) gateconfig.Loaded {
	return gateconfig.Load(func(p string, limit int) ([]byte, error) {
		text, at, err := a.Read(p, int64(limit))
		if err == nil && p == source.File {
			a.record("policy", at.Host, text)
		}
		if err != nil && (a.isBrokenLink(p) || a.isBrokenLink(path.Dir(p))) {
			err = gateconfig.ErrBrokenLink
		}
		return text, err
	}, source, a.options.Now)
}

func (a *auditor) isBrokenLink(p string) bool {
	return !a.Exists(p) && a.Real(p) != path.Join(a.Real(path.Dir(p)), path.Base(p))
}

func (s *agentAudit) notePolicy(h *hook, file string, policy gateconfig.Loaded) {
	h.policy = string(policy.State)
	switch {
	case policy.State.Honoured():
		h.Notes.Add(agents.OK, "policy."+h.policy, file, "The policy is "+h.policy+", and the gate honours it.", "")
	case policy.Problem == nil:
		h.Notes.Add(agents.Warning, "policy.missing", file, "There is no policy, so the gate's enforcing defaults apply.", "If the defaults are what you want, nothing needs doing.")
	default:
		s.policyFaults.Add(agents.Failed, "policy."+h.policy, file,
			"The policy is "+h.policy+", so the gate does not honour it: "+policy.ProblemWithoutValues()+".", policyFixes[policy.State])
	}
	if policy.Observe {
		h.policy += ", in observe mode"
		h.Notes.Add(agents.Warning, "policy.observe", file, "In observe mode the layers above the floor record what they would stop, and let it run.", `Set mode = "enforce".`)
	}
}

var policyFixes = map[gateconfig.State]string{
	gateconfig.Missing:   "Put the signed policy back, or run 'floorgate install --policy-key='.",
	gateconfig.Malformed: "'floorgate policy show' names the line.",
	gateconfig.Forged:    "Find out who changed it, and then run 'floorgate policy sign'.",
	gateconfig.Stale:     "Run 'floorgate policy sign' again.",
}
