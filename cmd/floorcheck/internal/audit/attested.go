package audit

import (
	"context"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
)

func (a *auditor) readAttestations(ctx context.Context, w *wiredProgram, p *program) {
	if !a.options.Trust.Attested() || p.place.Original != "" {
		return
	}
	result, read := a.options.Trust.Behaviour(ctx, origin.File{Path: w.subject, Bytes: p.contents}, a.options.PageFile)
	w.attested = &result
	a.inputs = append(a.inputs, slices.DeleteFunc(read, func(in verify.Input) bool { return slices.Contains(a.inputs, in) })...)
}

// behaviour weighs an attestation against the other evidence. Nothing makes up for an attestation that is
// refused, and no attestation makes up for a run that failed.
func (w *wiredProgram) behaviour() verify.Result {
	other := w.unattestedBehaviour()
	if w.attested == nil || other.Status == verify.Fail {
		return other
	}
	return *w.attested
}
