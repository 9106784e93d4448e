package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/redact"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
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
	s.all.user.stateFolders = append(s.all.user.stateFolders, env.StateDir())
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
		if policy, unread := s.all.loadPolicy(source); unread != nil {
			s.noteUnread(unread)
		} else {
			s.notePolicy(h, s.Show(source.File), policy)
		}
	}
}

// loadPolicy also returns the files that could not be read here, though the gate may well read them.
func (a *auditor) loadPolicy(source gateconfig.Source) (policy gateconfig.Loaded, unread []disk.Unread) {
	policy = gateconfig.Load(func(p string, limit int) ([]byte, error) {
		text, at, err := a.Read(p, int64(limit))
		switch {
		case err != nil && !disk.Absent(err) && (at.Info == nil || at.Info.Mode().IsRegular() && at.Info.Size() <= int64(limit)):
			unread = append(unread, disk.Unread{Path: p, Err: err})
		case err != nil:
		case p == source.File:
			a.record("policy", at, text)
			a.gather(at, func(_ *redact.Redactor, text []byte) []byte { return policyOnly(text, source.Key != "") })
		case p == source.Key:
			a.gather(at, publicKeyOnly)
		default:
			a.gather(at, signatureOnly)
		}
		if err != nil && (a.isBrokenLink(p) || a.isBrokenLink(path.Dir(p))) {
			err = gateconfig.ErrBrokenLink
		}
		return text, err
	}, source, a.header.Time)
	return policy, unread
}

var policyComment = regexp.MustCompile(`("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|#[^\r\n]*`)

// policyOnly keeps a valid policy, and its comments too if a signature covers them. Of any other file it keeps where
// the mistake is.
func policyOnly(text []byte, pinned bool) []byte {
	policy := gateconfig.Load(func(string, int) ([]byte, error) { return text, nil }, gateconfig.Source{}, time.Time{})
	switch line, key := policy.Mistake(); {
	case policy.Problem == nil && pinned:
		return text
	case policy.Problem == nil:
		return policyComment.ReplaceAll(decoded(text), []byte("$1"))
	case key == "":
		return redact.BadLine(line)
	default:
		return fmt.Appendf(nil, "%s%s = 0.5\n", strings.Repeat("\n", line-1), key)
	}
}

// signatureOnly keeps the three fields of a policy's signature.
func signatureOnly(_ *redact.Redactor, text []byte) []byte {
	var signature struct {
		Version   int    `json:"version"`
		Expires   string `json:"expires"`
		Signature []byte `json:"signature"`
	}
	if json.Unmarshal(decoded(text), &signature) != nil {
		return nil
	}
	kept, _ := json.Marshal(signature) // it holds only what was decoded
	return kept
}

// decoded returns nil for a file that is no text.
func decoded(raw []byte) []byte {
	text, _ := textfile.Decode(raw)
	return text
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
