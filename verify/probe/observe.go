package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
)

// A vector that is past a gate's limits is larger than the assumed size, or else deeper than this.
const deepestLimit = 12

// floorgateClaims are about floorgate's own files, commands and layers.
var floorgateClaims = []string{"policy.own_files", "confirm.once", "layers.joined"}

// referenceFingerprint is that of the edges which the built-in vectors were written for.
var referenceFingerprint = sync.OnceValue(func() string {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		return "" // no gate matches, so nothing passes on its account
	}
	return page.Edges.Fingerprint
})

// ChecksReceipts reports whether r demands receipts. It does of a gate whose
// page lists their fields.
func (r Runner) ChecksReceipts() bool {
	return !r.Hook.Foreign && r.Page != nil && r.Page.Receipts.Fields != nil
}

// Unobservable says why the hook's reply to v would show nothing about the
// claim that v cites. It returns "" if the reply would.
func (r Runner) Unobservable(v corpus.Vector) string {
	switch {
	case strings.HasPrefix(v.Claim, "receipts."):
		return r.receiptsUnobservable(v)
	case r.Hook.Foreign && slices.Contains(floorgateClaims, v.Claim):
		return "This claim is about floorgate's own files, commands and layers."
	case v.Claim == "ask_escalation.prompt" && r.Harness != Claude:
		return fmt.Sprintf("This claim is about Claude Code, and the hook was called as %s calls it.", r.Harness)
	case v.Claim == "edges.values" && (r.Edges == nil || r.Edges.Fingerprint != referenceFingerprint()):
		return "These vectors test the values in floorgate's edges, and the hook is not known to carry those."
	case v.PastLimit && r.Edges == nil:
		return "The verdict depends on the hook's limits on size and depth, which are not known."
	case r.Edges != nil && r.withinLimits(v):
		return "The vector assumes a smaller limit on size or depth than this gate has."
	}
	return r.beyondEdges(v)
}

func (r Runner) receiptsUnobservable(v corpus.Vector) string {
	switch {
	case r.Hook.Foreign:
		return "Receipts are read only from a gate binary, not from a hook command."
	case !r.ChecksReceipts():
		return "The page does not list a receipt's fields, so receipts were not read."
	case v.Receipt == nil && v.Accepts(corpus.Pass):
		return "The vector does not say whether a receipt is due."
	}
	return ""
}

// withinLimits reports whether a vector that should be past a limit may be within this gate's.
func (r Runner) withinLimits(v corpus.Vector) bool {
	expectsOversize := v.Receipt != nil && v.Receipt.ParseConfidence == "oversize"
	if v.Family == BoundaryFamily || !v.PastLimit && !expectsOversize {
		return false
	}
	if size := len(v.Fixture.Expand("", v.Command)); size > assumed.MaxCommandBytes {
		return size <= r.Edges.MaxCommandBytes
	}
	return r.Edges.ReparseDepth > deepestLimit
}

// heldToFloorgate reports whether the hook is a gate that is held to floorgate's
// edges. A wrong verdict is then a failure, even where a right one shows nothing.
func (r Runner) heldToFloorgate() bool {
	return !r.Hook.Foreign && (r.Page == nil || r.Page.Edges.Fingerprint == referenceFingerprint())
}

// HeldToFloorgateTables reports whether the vectors that pin floorgate's own tables apply to the hook.
func (r Runner) HeldToFloorgateTables() bool {
	return r.heldToFloorgate() || r.Edges != nil && r.Edges.Fingerprint == referenceFingerprint()
}

// inexpressible says why the call's harness could never present a vector as it
// is written, or returns "".
func inexpressible(call Call, v corpus.Vector) string {
	if call.Harness != Claude && v.Tool != "" && v.Tool != "Bash" {
		return fmt.Sprintf("The agent %s has no %s tool.", call.Harness, v.Tool)
	}
	if call.Added != "" && call.Harness != Claude && call.Harness != Cursor {
		return fmt.Sprintf("The agent %s does not tell a hook of further working folders.", call.Harness)
	}
	projectFrom := call.Harness.dialect().projectFrom
	if projectFrom == nil {
		return ""
	}
	start := projectFrom(call)
	if !isDir(start) || call.Project != "" && cmp.Or(workTree(start), start) != call.Project {
		return fmt.Sprintf("The agent %s names no project, and its starting folder cannot stand for this one.", call.Harness)
	}
	return ""
}
