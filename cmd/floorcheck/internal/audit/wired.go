package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// A wiredProgram is what is known of one program, whichever agents call it.
type wiredProgram struct {
	// subject names the program, or the hook if its program was not found. Then digest is empty.
	subject, digest string
	version         string
	// file and signed are the program as it was read, and as its origin is checked.
	file              *programFile
	signed            origin.File
	origin, constants verify.Result
	// builtWithUs says that it was built together with this floorcheck, for the page that it is held to.
	builtWithUs bool
	// called says that some agent's settings would start it, and runsElsewhere that this machine cannot.
	called, runsElsewhere bool
	// howToRun says how it would come to be run.
	howToRun string

	// pageResult is the run of a gate with edges against its whole page. Any other program has trials.
	pageResult *verify.Result
	trials     []*trial
	// attested is what the user's attestations show, if any were given.
	attested *verify.Result
	// admitted counts the known failures of its page.
	admitted int
}

// wiredProgramOf checks the origin and the constants of a hook's program, once.
func (a *auditor) wiredProgramOf(ctx context.Context, h *hook) *wiredProgram {
	p, w := h.program, &wiredProgram{subject: h.Place, admitted: admittedBy(a.options.Page)}
	found := p != nil && p.contents != nil
	if found {
		w.subject = a.Show(p.path)
	}
	if i := slices.IndexFunc(a.wired, func(other *wiredProgram) bool { return other.subject == w.subject }); i >= 0 {
		return a.wired[i]
	}
	if !found {
		return a.unknownProgram(h, w)
	}
	w.file, w.digest, w.version = p.programFile, p.digest, a.versionOf(p)
	w.signed = origin.File{Path: p.path, Bytes: p.contents, Disk: signatures{a.For(a.Home, "")}}
	var read []verify.Input
	if p.place.Original != "" && a.options.Trust.Asked() {
		w.origin = verify.Unfinished(verify.Origin, w.subject, "the pack holds only the digest of this program, so audit the machine itself", nil)
	} else {
		w.origin, read = a.options.Trust.Check(ctx, w.signed, &a.options.PageFile)
	}
	w.origin.Subject, w.constants = w.subject, a.constants(w.subject, p)
	w.builtWithUs = p.place.Original == "" && slices.Contains(a.options.BuiltWith, w.digest) && bytes.Equal(a.options.PageFile.Bytes, published.Bytes())
	a.inputs, a.wired = slices.Concat(a.inputs, []verify.Input{{Role: "program", Name: p.place.Path, Digest: w.digest}}, read), append(a.wired, w)
	a.readAttestations(ctx, w, p)
	return w
}

// unknownProgram is for a hook with no program to read. What was asked of that program stays unanswered.
func (a *auditor) unknownProgram(h *hook, w *wiredProgram) *wiredProgram {
	const reason = "the hook's program was not found"
	w.origin, w.constants = verify.Skipped(verify.Origin, w.subject, reason), verify.Skipped(verify.Constants, w.subject, reason)
	if h.Notes.Has(agents.Failed) {
		return w
	}
	if a.options.Trust.Asked() {
		w.origin = verify.Unfinished(verify.Origin, w.subject, reason, nil)
	}
	if a.wantsEdges() {
		w.constants = noEdges(w.subject, "The hook starts no program that can be found, so it carries no edges.")
	}
	a.wired = append(a.wired, w)
	return w
}

// signatures is the audited disk, as the place where a program's signatures lie.
type signatures struct{ disk *disk.Disk }

func slashed(p string) string { return filepath.ToSlash(p) }

func (s signatures) IsFile(p string) bool { return s.disk.IsFile(slashed(p)) }
func (s signatures) Real(p string) string { return s.disk.Real(slashed(p)) }

func (s signatures) ReadFile(p string, limit int64) ([]byte, error) {
	text, _, err := s.disk.Read(slashed(p), limit)
	return text, err
}

func (a *auditor) constants(subject string, p *program) verify.Result {
	switch {
	case p.gate != nil:
		return verify.Compare(subject, a.options.Page, p.gate)
	case p.named:
		return noEdges(subject, fmt.Sprintf("It is wired under the reference gate's name, but %v.", p.err))
	case a.wantsEdges() && p.place.Original != "":
		return verify.Unfinished(verify.Constants, subject, "the pack holds only the digest of this program; collect with the same --page", nil)
	case a.wantsEdges() && verify.IsScript(p.contents) && !errors.Is(p.err, verify.ErrNoEdges):
		return verify.Unfinished(verify.Constants, subject, fmt.Sprintf("its constants cannot be read: %v", p.err), nil)
	case a.wantsEdges():
		return noEdges(subject, fmt.Sprintf("A page was given, but %v.", p.err))
	}
	return verify.Skipped(verify.Constants, subject, p.err.Error())
}

func noEdges(subject, detail string) verify.Result {
	notes := agents.Notes{{Level: agents.Failed, ID: "edges", Detail: detail, Fix: "Wire the gate that the page is about."}}
	return verify.Conclude(verify.Constants, subject, "it carries no edges", findingsOf(notes))
}
