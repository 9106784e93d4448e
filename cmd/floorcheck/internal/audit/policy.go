package audit

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"path"
	"slices"
	"time"
)

// The sizes of the largest policy, and of the largest key or signature, that the reference gate reads.
const (
	maxPolicy    = 1 << 20
	maxPolicyKey = 16 << 10
)

var (
	noOtherKey = fits("left out, since there is no such key", func(any) bool { return false })
	nameList   = listOf(fits("a name", func(value any) bool { return textAt(value) != "" }))
	policyKeys = fields{
		"version": fits("1", func(value any) bool { return value == int64(1) }), "mode": oneOf("enforce", "observe"), "*": noOtherKey,
		"refuse_installs": fields{"*": noOtherKey}.with(nameList, "npm pypi brew cargo gem go").shape(),
		"config_writes":   fields{"*": noOtherKey}.with(nameList, "also except").shape(),
		"confirm":         fields{"*": noOtherKey}.with(aBoolean, "force_push hard_reset forced_branch_delete git_folder_delete").shape(),
		"tripwire":        fields{"*": noOtherKey, "armed": aBoolean}.shape(),
	}.shape()
)

// xdgFolder is one of the reference gate's folders, as the hook would find it.
func (s *survey) xdgFolder(h *hook, variable, inHome string) string {
	dir := cmp.Or(h.program.vars[variable], s.env[variable], s.pathVariable(variable))
	if !path.IsAbs(dir) {
		dir = path.Join(s.home, inHome)
	}
	return path.Join(dir, referenceName)
}

// checkPolicy says in what state the wired reference gate finds its policy.
func (s *survey) checkPolicy(h *hook) {
	flags, err := hookFlags(h.program.argv[1:])
	switch {
	case err != nil:
		h.note(gap, "policy", "Which policy the gate reads cannot be told from its command.", "")
		return
	case flags["floor-only"] != "":
		h.policy = "none, with --floor-only"
		h.note(fact, "policy.floor-only", "The gate applies its floor alone, and reads no policy.", "")
		return
	}
	file := cmp.Or(flags["policy"], s.xdgFolder(h, "XDG_CONFIG_HOME", ".config")+"/policy.toml")
	if key := flags["policy-key"]; !path.IsAbs(slashed(file)) || key != "" && !path.IsAbs(slashed(key)) {
		h.note(warning, "policy.relative", "The policy or its key has a relative path, so each project can supply its own.", "Give absolute paths.")
		return
	}
	state, why, policy := s.readPolicy(file, flags["policy-key"])
	h.policy = state
	if policy != nil {
		h.notes.add(fact, "policy."+state, s.show(file), "The policy is "+state+", and the gate honours it.", "")
	} else {
		h.notes.add(warning, "policy."+state, s.show(file), "The policy is "+state+": "+why+". The gate falls back to its enforcing defaults.", policyFixes[state])
	}
	if policy["mode"] == "observe" {
		h.policy += ", in observe mode"
		h.notes.add(warning, "policy.observe", s.show(file), "In observe mode the layers above the floor record what they would stop, and let it run.", `Set mode = "enforce".`)
	}
}

var policyFixes = map[string]string{
	"missing":   "If the defaults are what you want, nothing needs doing.",
	"malformed": "'floorgate policy show' names the line.",
	"forged":    "Find out who changed it, and then run 'floorgate policy sign'.",
	"stale":     "Run 'floorgate policy sign' again.",
}

// readPolicy returns the policy only if the gate would honour it.
func (m *machine) readPolicy(file, key string) (state, why string, policy object) {
	text, at, err := m.read(file, maxPolicy)
	switch {
	case absent(err):
		return "missing", "there is no such file", nil
	case err != nil:
		return "malformed", err.Error(), nil
	}
	m.record("policy", at.host, text)
	state = "unsigned"
	if key != "" {
		if state, why = m.policySignature(file, key, text); state != "signed" {
			return state, why, nil
		}
	}
	if policy, err = plainTOML(text); err != nil {
		return "malformed", err.Error(), nil
	}
	if misfit := policyKeys(policy); misfit != nil {
		return "malformed", misfit.Error(), nil
	}
	return state, "", policy
}

func (m *machine) policySignature(file, keyFile string, text []byte) (state, why string) {
	keyText, _, _ := m.read(keyFile, maxPolicyKey)
	var key any
	if block, _ := pem.Decode(bytes.TrimPrefix(keyText, utf8Mark)); block != nil && block.Type == "PUBLIC KEY" {
		key, _ = x509.ParsePKIXPublicKey(block.Bytes)
	}
	public, ok := key.(ed25519.PublicKey)
	if !ok {
		return "forged", "the pinned key is not a readable Ed25519 public key"
	}
	stored, _, _ := m.read(file+".sig", maxPolicyKey)
	signed, _ := plainJSON(bytes.TrimPrefix(stored, utf8Mark))
	stamp := textAt(signed, "expires")
	expires, timeErr := time.Parse(time.RFC3339, stamp)
	signature, base64Err := base64.StdEncoding.DecodeString(textAt(signed, "signature"))
	switch {
	case versionOne(signed["version"]) != nil || timeErr != nil || base64Err != nil:
		return "forged", "its signature file is absent or cannot be read"
	case !ed25519.Verify(public, slices.Concat([]byte("floorgate policy signature 1\n"+stamp+"\n"), text), signature):
		return "forged", "its signature is not the pinned key's, over these bytes"
	case !m.Now.Before(expires):
		return "stale", "its signature expired at " + expires.UTC().Format(time.RFC3339)
	}
	return "signed", ""
}
