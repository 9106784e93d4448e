// Package policy is the layer that the operator tunes. It refuses named installs, and asks before a write
// to something that will run later.
//
// [Load] reads the policy file, and [Judge] and [JudgeFiles] apply it.
package policy

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// MaxBytes is the size of the largest policy file.
const MaxBytes = 1 << 20

// A Policy holds the operator's settings. The zero value is the enforcing default.
type Policy struct {
	Observe      bool                  // record what the layers above the floor would stop, and let it pass
	Refused      map[Registry][]string // packages
	Also, Except []string              // paths that count as executable configuration, and that do not
	Unconfirmed  []string              // the git confirmations that are off, by rule
	Tripwire     bool
}

// State says what became of the policy file.
type State string

// The states. Only an unsigned or a signed policy is honoured.
const (
	Missing   State = "missing"
	Unsigned  State = "unsigned" // no key is pinned
	Signed    State = "signed"
	Stale     State = "stale"
	Forged    State = "forged"
	Malformed State = "malformed"
)

// A Source names the policy file and, if one is pinned, the file of the public key.
type Source struct{ File, Key string }

// SignatureFile returns where the policy's signature is kept.
func (s Source) SignatureFile() string { return s.File + ".sig" }

// Loaded is the policy in force, and how it came about.
type Loaded struct {
	Policy
	State   State
	Problem error     // why a file that exists is not honoured; it may quote the file
	Expires time.Time // of a signature that verified
}

// Load reads a policy. Whatever is wrong with it, the defaults take its place. With a pinned key, nothing
// is parsed before its signature holds.
func Load(src Source, now time.Time) Loaded {
	text, err := smallfile.Read(src.File, MaxBytes)
	switch {
	case os.IsNotExist(err) || errors.Is(err, syscall.ENOTDIR):
		return Loaded{State: Missing}
	case err != nil:
		return Loaded{State: Malformed, Problem: err}
	}
	l := Loaded{State: Unsigned}
	if src.Key != "" {
		if l.Expires, err = verify(src, text); err != nil {
			return Loaded{State: Forged, Problem: err}
		}
		if !now.Before(l.Expires) {
			l.State, l.Problem = Stale, fmt.Errorf("the signature expired at %s", l.Expires.Format(time.RFC3339))
			return l
		}
		l.State = Signed
	}
	if l.Policy, l.Problem = Parse(text); l.Problem != nil {
		l.State = Malformed
	}
	return l
}
