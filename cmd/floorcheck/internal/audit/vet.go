package audit

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
)

// A vetting is what is known of one wired program, whichever agents call it.
type vetting struct {
	subject, digest   string
	origin, constants verify.Result
}

// vet checks the origin and the constants of a hook's program, once.
func (a *auditor) vet(ctx context.Context, h *hook) vetting {
	p := h.program
	v := vetting{subject: h.subject}
	if p != nil && p.contents != nil {
		v.subject = a.show(p.path)
	}
	if i := slices.IndexFunc(a.vetted, func(done vetting) bool { return done.subject == v.subject }); i >= 0 {
		return a.vetted[i]
	}
	if p == nil || p.contents == nil {
		return a.vetNothing(h, v)
	}
	input := verify.NewInput("program", p.place.host, p.contents)
	var read []verify.Input
	v.origin, read = a.Trust.Check(ctx, origin.File{Path: a.besideBundle(p), Bytes: p.contents}, &a.PageFile)
	v.digest, v.origin.Subject, v.constants = input.Digest, v.subject, a.constants(v.subject, p)
	a.inputs, a.vetted = append(append(a.inputs, input), read...), append(a.vetted, v)
	return v
}

// vetNothing is for a hook with no program to read. What was asked of that program stays unanswered.
func (a *auditor) vetNothing(h *hook, v vetting) vetting {
	const reason = "the hook's program was not found"
	v.origin, v.constants = verify.Skipped(verify.Origin, v.subject, reason), verify.Skipped(verify.Constants, v.subject, reason)
	if h.notes.has(fault) {
		return v
	}
	if a.Trust.Asked() {
		v.origin = verify.Unfinished(verify.Origin, v.subject, reason, nil)
	}
	if a.PageGiven {
		v.constants = noEdges(v.subject, "The hook starts no program that can be found, so it carries no edges.")
	}
	a.vetted = append(a.vetted, v)
	return v
}

// besideBundle prefers the wired path to where it leads, if a signature lies there.
func (a *auditor) besideBundle(p *program) string {
	if a.isFile(p.path + ".sigstore.json") {
		return a.host(path.Join(a.real(path.Dir(p.path)), path.Base(p.path)))
	}
	return p.place.host
}

func (a *auditor) constants(subject string, p *program) verify.Result {
	switch {
	case p.gate != nil:
		return verify.Compare(subject, a.Page, p.gate)
	case p.named:
		return noEdges(subject, fmt.Sprintf("It is wired under the reference gate's name, but %v.", p.err))
	case a.PageGiven:
		return noEdges(subject, fmt.Sprintf("A page was given, but %v.", p.err))
	}
	return verify.Skipped(verify.Constants, subject, p.err.Error())
}

func noEdges(subject, detail string) verify.Result {
	n := note{fault, "edges", "", detail, "Wire the gate that the page is about."}
	return verify.Conclude(verify.Constants, subject, "it carries no edges", []verify.Finding{n.finding()})
}
