package gateconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// maxPolicyBytes is the size of the largest policy file.
const maxPolicyBytes = 1 << 20

// A ReadFile returns the contents of a file, or an error if it is larger than limit bytes. For a file that
// is not there, the error is [fs.ErrNotExist] or ENOTDIR.
type ReadFile func(path string, limit int) ([]byte, error)

// ErrBrokenLink is what a [ReadFile] returns where the file, or its folder, is a link to nothing. Somebody meant a
// policy to be there.
var ErrBrokenLink = errors.New("the file is behind a link that leads nowhere")

// State says what became of the policy file.
type State string

// The states.
const (
	Missing   State = "missing"
	Unsigned  State = "unsigned" // no key is pinned
	Signed    State = "signed"
	Stale     State = "stale"  // the signature has expired
	Forged    State = "forged" // a key is pinned, and the file has no valid signature by it
	Malformed State = "malformed"
)

// Honoured reports whether the file's settings are in force. Otherwise the defaults are.
func (s State) Honoured() bool { return s == Unsigned || s == Signed }

// A Source names the policy file and, if one is pinned, the file of the public key.
type Source struct{ File, Key string }

// SignatureFile returns where the policy's signature is kept.
func (s Source) SignatureFile() string { return s.File + ".sig" }

// Loaded is the policy in force, and how it came about.
type Loaded struct {
	Policy
	State   State
	Problem error     // why a file that exists, or that a pinned key calls for, is not honoured; it may quote the file
	Expires time.Time // of a signature that verified
	// StillProtected is what could be read of config_writes.also in a file that is not honoured. It can only add questions.
	StillProtected []string
}

// ProblemWithoutValues describes the problem for a report that others read. It may name a key of the file,
// but never quotes a value.
func (l Loaded) ProblemWithoutValues() string {
	mistake, inFile := errors.AsType[*parseError](l.Problem)
	switch {
	case l.Problem == nil:
		return ""
	case !inFile:
		return l.Problem.Error()
	case mistake.key == "":
		return fmt.Sprintf("line %d is not valid TOML", mistake.line)
	}
	return fmt.Sprintf("the key %.80q on line %d is unknown or has a wrong value", mistake.key, mistake.line)
}

// Mistake returns the line of a mistake in the file, and its key unless the mistake is one of syntax.
func (l Loaded) Mistake() (line int, key string) {
	if mistake, ok := errors.AsType[*parseError](l.Problem); ok {
		return mistake.line, mistake.key
	}
	return 0, ""
}

// Load reads a policy. Whatever is wrong with it, the defaults take its place. With a pinned key, no
// setting takes effect before the signature has been verified.
func Load(read ReadFile, src Source, now time.Time) Loaded {
	data, err := read(src.File, maxPolicyBytes)
	switch absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR); {
	case absent && src.Key != "":
		return Loaded{State: Missing, Problem: errors.New("a key is pinned for it, and the file is not there")}
	case absent:
		return Loaded{State: Missing}
	case err != nil:
		return Loaded{State: Malformed, Problem: err}
	}
	l := check(read, src, data, now)
	if l.Problem != nil {
		l.StillProtected = protectedIn(data)
	}
	return l
}

func check(read ReadFile, src Source, data []byte, now time.Time) Loaded {
	l := Loaded{State: Unsigned}
	if src.Key != "" {
		var err error
		if l.Expires, err = verify(read, src, data); err != nil {
			return Loaded{State: Forged, Problem: err}
		}
		if !now.Before(l.Expires) {
			l.State, l.Problem = Stale, fmt.Errorf("the signature expired at %s", l.Expires.Format(time.RFC3339))
			return l
		}
		l.State = Signed
	}
	if l.Policy, l.Problem = parse(data); l.Problem != nil {
		l.State = Malformed
	}
	return l
}
