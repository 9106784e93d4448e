package report

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/verify"
)

// filledFleet has a text in every place that a pack or a stored report can fill.
func filledFleet(s string, machines int) *Report {
	s = "a" + s + "z"
	var all Report
	for i := range machines {
		var findings []verify.Finding
		for _, status := range []verify.Status{verify.Pass, verify.NotChecked, verify.Fail}[:1+i%3] {
			findings = append(findings, verify.Finding{ID: s + string(status), Subject: s, Status: status, Warning: true, Detail: s, Fix: s})
		}
		m := Machine{Name: s, System: s, Pack: s, Collector: s, Unread: []string{s},
			Agents: []Agent{{User: s, Name: "claude", Calls: []int{0}}, {Name: s}}, Programs: []Program{{Path: s, Version: s, Digest: s + strings.Repeat("0", i%2), Results: []int{1}}}}
		all.Add(s, m, []verify.Result{verify.Conclude(verify.Installation, s, s, findings), verify.Conclude(verify.Origin, PackSubject, s, findings)})
	}
	r := New(Tool{s, s, s}, []verify.Input{{Role: s, Name: s, Digest: s}}, all.Results)
	r.SetMachines(all.Machines, s)
	return r
}

func TestHostileTextStaysTextInAFleet(t *testing.T) {
	for _, machines := range []int{1, 3, maxFew + 1} {
		for _, format := range []Format{Text, Markdown, HTML} {
			want := skeleton(t, filledFleet("", machines), format)
			for _, s := range hostile {
				r := filledFleet(s, machines)
				out := render(t, r, format)
				if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) || !utf8.ValidString(out) {
					t.Fatalf("%s of %q holds something that a terminal would act on", format, s)
				}
				if diff := cmp.Diff(want, skeleton(t, r, format)); diff != "" {
					t.Fatalf("%q changes the markup of %s (-want +got):\n%s", s, format, diff)
				}
			}
		}
	}
}

func TestAnAgentIsNotProtectedByItsGateAlone(t *testing.T) {
	passed := verify.Conclude(verify.Behaviour, "gate", "", []verify.Finding{{ID: "run", Status: verify.Pass}})
	m := audited{
		Machine{Name: "mac", Agents: []Agent{{Name: "claude", Calls: []int{0}}}, Programs: []Program{{Results: []int{1}}}},
		[]verify.Result{verify.Skipped(verify.Installation, "claude", ""), passed},
	}
	if got := m.sentence(); !strings.Contains(got, "not shown to be protected") {
		t.Error(got)
	}
}
