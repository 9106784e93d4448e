package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// Some built-in vectors are about floorgate, or about a shell that a hook never
// took on. They are not put to such a hook, and count in none of its totals.

// narrow returns the batches without such vectors, and a remark on each kind that it took out.
// A caller who names claims or ids gets all that they named.
func (t Trial) narrow(ctx context.Context, batches []batch, asked []string) ([]batch, []verify.Finding) {
	batches = slices.Clone(batches)
	var remarks []verify.Finding
	leaveOut := func(id, detail string, matches func(corpus.Vector) bool) {
		n := 0
		for i, b := range batches {
			batches[i].vectors = slices.DeleteFunc(slices.Clone(b.vectors), func(v corpus.Vector) bool {
				return matches(v) && !slices.ContainsFunc(asked, func(name string) bool { return v.ID == name || fallsUnder(v.Claim, name) })
			})
			n += len(b.vectors) - len(batches[i].vectors)
		}
		if n > 0 {
			remarks = append(remarks, verify.Finding{ID: id, Group: groupClaims, Status: verify.NotChecked, Detail: detail})
		}
	}
	if !t.HeldToFloorgateTables() {
		leaveOut("floorgate-tables", "The vectors that pin the entries of floorgate's own tables were left out.",
			func(v corpus.Vector) bool { return v.Claim == claimEdgeValues })
	}
	hasPowerShell := slices.ContainsFunc(batches, func(b batch) bool { return slices.ContainsFunc(b.vectors, corpus.Vector.IsPowerShell) })
	if hasPowerShell && !t.takesPowerShell(ctx) {
		leaveOut("powershell", fmt.Sprintf("The hook does not take PowerShell on %s, so the vectors in it were left out. --claim windows runs them.", t.Harness),
			corpus.Vector.IsPowerShell)
	}
	return batches, remarks
}

const claimEdgeValues = "edges.values"

// takesPowerShell believes a page that is the hook's own. Any other hook is tried.
func (t Trial) takesPowerShell(ctx context.Context) bool {
	if !t.Hook.Foreign || t.options.ownPage() {
		return true
	}
	takes, err := t.TakesPowerShell(ctx)
	return takes || err != nil // the vectors then meet the same error, and report it
}
