package audit

import (
	"context"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func (a *auditor) readAttestations(ctx context.Context, w *wiredProgram, p *program) {
	if !a.options.Trust.Attested() || p.place.Original != "" {
		return
	}
	result, read := a.options.Trust.Behaviour(ctx, origin.File{Path: w.subject, Bytes: p.contents}, a.options.PageFile)
	w.attested = &result
	a.inputs = append(a.inputs, slices.DeleteFunc(read, func(in verify.Input) bool { return slices.Contains(a.inputs, in) })...)
}

// mayIgnore reports whether the evidence for a gate may all be about other agents, whose payloads differ.
func (w *wiredProgram) mayIgnore(agent probe.Harness) bool {
	if w.attested == nil {
		return w.file.gate.Script
	}
	return w.attested.Status == verify.Pass && !w.builtWithUs && !origin.Played(*w.attested, agent)
}

// weighedBehaviour weighs an attestation against the other evidence. Nothing makes up for an attestation that is
// refused, and no attestation makes up for a run that failed.
func (w *wiredProgram) weighedBehaviour() verify.Result {
	other := w.unattestedBehaviour()
	if w.attested == nil || other.Status == verify.Fail {
		return other
	}
	return *w.attested
}
