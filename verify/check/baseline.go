package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// A Baseline is an earlier report, whose verdicts a run is compared with.
type Baseline struct {
	// Input describes the report's file.
	Input   verify.Input
	Results []verify.Result
}

// verdicts returns the results that say how a hook answered.
func (b *Baseline) verdicts() []verify.Result {
	return slices.DeleteFunc(slices.Clone(b.Results), func(r verify.Result) bool {
		return r.Kind != verify.Behaviour || len(r.Findings) == 0
	})
}

func (b *Baseline) validate() error {
	if b != nil && len(b.verdicts()) == 0 {
		return fmt.Errorf("the baseline %s holds no verdicts\nmake one with 'floorcheck corpus --output FILE.json'", b.Input.Name)
	}
	return nil
}

// leniency orders effects, from the strictest.
var leniency = []string{string(corpus.Deny), string(corpus.Ask), string(corpus.Pass)}

// findingsOf returns nil if the baseline lacks the hook. A lone hook is held against a
// lone result whatever its name, since a new release seldom has the old one's path.
func (b *Baseline) findingsOf(hook string, alone bool) []verify.Finding {
	results := b.verdicts()
	if i := slices.IndexFunc(results, func(r verify.Result) bool { return r.Subject == hook || alone && len(results) == 1 }); i >= 0 {
		return results[i].Findings
	}
	return nil
}

// heldOnWindows returns the ids of the Windows vectors that the hook once stopped. They
// are run again whatever it takes now, so that losing PowerShell shows as a loosening.
func (b *Baseline) heldOnWindows(hook string, alone bool) (ids []string) {
	if b == nil {
		return nil
	}
	for _, f := range b.findingsOf(hook, alone) {
		if fallsUnder(f.Claim, "windows") && f.Status == verify.Pass && f.Effect != string(corpus.Pass) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// changes lists the verdicts of a hook that differ from the baseline's, each
// with its vector's group as its subject.
// A whole run also counts the baseline's verdicts that it lacks.
func (b *Baseline) changes(hook string, alone, whole bool, now []verify.Finding) ([]verify.Finding, error) {
	if b == nil {
		return nil, nil
	}
	earlier := b.findingsOf(hook, alone)
	if earlier == nil {
		return nil, errors.New("the baseline has no result for this hook")
	}
	before := effects(earlier)
	var changes []verify.Finding
	compared := 0
	for _, f := range now {
		if was, ok := before[keyOf(f)]; ok && f.Effect != "" {
			if compared++; was != f.Effect {
				changes = append(changes, change(f, was))
			}
		}
	}
	if compared == 0 {
		return nil, errors.New("the baseline has none of these vectors")
	}
	changes = append(changes, uncompared("new", "The baseline has no verdict for %d of these vectors.", len(effects(now))-compared)...)
	if whole {
		changes = append(changes, uncompared("gone", "This run has no verdict for %d of the baseline's vectors.", len(before)-compared)...)
	}
	return changes, nil
}

// A vectorKey tells whether two reports speak of the same vector.
type vectorKey struct{ group, id, command string }

func keyOf(f verify.Finding) vectorKey { return vectorKey{f.Group, f.ID, f.Command} }

// effects returns what would have become of each vector's command.
func effects(findings []verify.Finding) map[vectorKey]string {
	byVector := map[vectorKey]string{}
	for _, f := range findings {
		if slices.Contains(leniency, f.Effect) {
			byVector[keyOf(f)] = f.Effect
		}
	}
	return byVector
}

func uncompared(id, format string, n int) []verify.Finding {
	if n <= 0 {
		return nil
	}
	return []verify.Finding{{ID: id, Group: verify.GroupBaseline, Status: verify.NotChecked, Detail: fmt.Sprintf(format, n)}}
}

func change(now verify.Finding, was string) verify.Finding {
	f := verify.Finding{
		ID: now.ID, Group: verify.GroupBaseline, Subject: now.Group, Claim: now.Claim, Command: now.Command,
		Status: verify.Pass, Warning: true, Want: was, Got: now.Effect,
		Detail: fmt.Sprintf("Tightened from %s to %s.", was, now.Effect),
	}
	if slices.Index(leniency, now.Effect) > slices.Index(leniency, was) {
		f.Status, f.Failure, f.Warning = verify.Fail, verify.Loosened, false
		f.Detail = fmt.Sprintf("Loosened from %s to %s.", was, now.Effect)
		f.Fix = "If that is meant, save this run as the new baseline."
	}
	return f
}
