package audit

import (
	"slices"

	"github.com/floorcheck/floorcheck/verify"
)

// A weight is what a note does to a result.
type weight int

const (
	fact    weight = iota + 1 // something that holds
	warning                   // worth a reader's attention, and fails nothing
	gap                       // not checked, and no bar to a pass
	doubt                     // not checked, and while it stands nothing is evidence
	fault                     // fails
)

// A note is a finding in the making. Its text never quotes a command, an
// argument, a value or a hook's output, since any of them can hold a secret.
type note struct {
	weight weight
	// id names the cause, the same on every machine.
	id, subject string
	// detail gives the consequence.
	detail, fix string
}

type notes []note

func (n *notes) add(w weight, id, subject, detail, fix string) {
	*n = append(*n, note{w, id, subject, detail, fix})
}

func (n notes) has(w weight) bool {
	return slices.ContainsFunc(n, func(one note) bool { return one.weight == w })
}

// clear reports whether nothing stands in the way of a pass.
func (n notes) clear() bool { return !n.has(fault) && !n.has(doubt) }

// softened is for something broken beside a gate that holds.
func (n notes) softened() notes {
	n = slices.Clone(n)
	for i := range n {
		if n[i].weight == fault {
			n[i].weight = warning
			n[i].detail += "\nAnother hook holds, so this fails nothing."
		}
	}
	return n
}

// findings keeps the gravest note of each cause and subject.
func (n notes) findings() []verify.Finding {
	var kept notes
	seen := map[[2]string]int{}
	for _, one := range n {
		key := [2]string{one.id, one.subject}
		if i, ok := seen[key]; !ok {
			seen[key], kept = len(kept), append(kept, one)
		} else if one.weight > kept[i].weight {
			kept[i] = one
		}
	}
	var findings []verify.Finding
	for _, one := range kept {
		findings = append(findings, one.finding())
	}
	return findings
}

func (n note) finding() verify.Finding {
	f := verify.Finding{ID: n.id, Subject: n.subject, Detail: n.detail, Fix: n.fix}
	switch n.weight {
	case fact, warning:
		f.Status, f.Warning = verify.Pass, n.weight == warning
	case gap, doubt:
		f.Status = verify.NotChecked
	case fault:
		f.Status, f.Failure = verify.Fail, verify.Violation
	}
	return f
}
