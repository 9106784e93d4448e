package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

const (
	maxExamples     = 3
	maxExampleRunes = 120
)

// leniency orders verdicts, from the strictest.
var leniency = []corpus.Verdict{corpus.Deny, corpus.Ask, corpus.Pass}

func between(old, new corpus.Verdict) direction {
	switch step := slices.Index(leniency, new) - slices.Index(leniency, old); {
	case step > 0:
		return loosens
	case step < 0:
		return tightens
	}
	return stays
}

// A shift is one test that the two gates answer differently.
type shift struct {
	direction
	example string
}

func (c Config) compareVerdicts(old, new replies) verify.Result {
	byClaim, all := map[string][]shift{}, moves{}
	note := func(claim string, s shift) {
		if all[s.direction]++; s.direction != stays {
			byClaim[claim] = append(byClaim[claim], s)
		}
	}
	for i, was := range old.vectors {
		if is := new.vectors[i]; was.Effect != "" && is.Effect != "" {
			note(is.Claim, c.shiftOfVector(was, is))
		}
	}
	for i, was := range old.contracts {
		if is := new.contracts[i]; was.Status != verify.NotChecked && is.Status != verify.NotChecked {
			note(is.Claim, shiftOfContract(was, is))
		}
	}
	compared := all[loosens] + all[tightens] + all[stays]
	if compared == 0 {
		return verify.Unfinished(report.KindVerdicts, c.New.Input.Name, "No verdicts were compared, since none of the tests can be put to these gates.", nil)
	}
	summary := fmt.Sprintf("Of %d tests put to both gates, %d loosened and %d tightened.", compared, all[loosens], all[tightens])
	if len(c.Claims) > 0 {
		summary += " They are only those of " + strings.Join(c.Claims, ", ") + "."
	}
	findings := []verify.Finding{{ID: "compared", Status: verify.Pass, Detail: summary}}
	for _, claim := range slices.Sorted(maps.Keys(byClaim)) {
		findings = append(findings, c.claimFinding(claim, byClaim[claim]))
	}
	return verify.Conclude(report.KindVerdicts, c.New.Input.Name, summary, findings)
}

func (c Config) shiftOfVector(was, is verify.Finding) shift {
	s := shift{between(corpus.Verdict(was.Effect), corpus.Verdict(is.Effect)), fmt.Sprintf("%s, from %s to %s", is.ID, was.Effect, is.Effect)}
	if !c.NoValues {
		s.example += ": " + brief(is.Command)
	}
	return s
}

// shiftOfContract takes a contract that no longer holds for a loosening, since a promise is gone.
func shiftOfContract(was, is verify.Finding) shift {
	name, _, _ := strings.Cut(is.ID, "/")
	switch {
	case was.Status == is.Status:
		return shift{direction: stays}
	case is.Status == verify.Fail:
		return shift{loosens, "the contract " + name + " no longer holds"}
	}
	return shift{tightens, "the contract " + name + " now holds"}
}

func brief(command string) string {
	if runes := []rune(command); len(runes) > maxExampleRunes {
		command = string(runes[:maxExampleRunes]) + "..."
	}
	return report.OneLine(command)
}

func (c Config) claimFinding(claim string, shifts []shift) verify.Finding {
	m, examples := moves{}, map[direction][]string{}
	for _, s := range shifts {
		if m[s.direction]++; m[s.direction] <= maxExamples {
			examples[s.direction] = append(examples[s.direction], s.example)
		}
	}
	counts := fmt.Sprintf("%d loosened and %d tightened, such as:", m[loosens], m[tightens])
	f := c.finding(claim, m, slices.Concat([]string{counts}, examples[loosens], examples[tightens]))
	f.Claim = claim
	return f
}

// compareHistory lists every recorded command whose verdict changes. The others stay out of the report.
func (c Config) compareHistory(old, new []replay.Answer) verify.Result {
	var findings []verify.Finding
	all := moves{}
	for i, was := range old {
		way := between(was.Reply.Effect, new[i].Reply.Effect)
		if all[way]++; way != stays && !c.NoValues {
			recorded, _ := new[i].Finding()
			f := c.finding(recorded.ID, moves{way: 1}, []string{fmt.Sprintf("from %s to %s", was.Reply.Effect, new[i].Reply.Effect)})
			f.Subject, f.Command = recorded.Subject, recorded.Command
			findings = append(findings, f)
		}
	}
	summary := fmt.Sprintf("Of %d distinct recorded commands, %d loosened and %d tightened.", len(old), all[loosens], all[tightens])
	if c.NoValues && all[stays] < len(old) {
		findings = append(findings, c.finding("changed", all, []string{summary}))
	}
	findings = slices.Concat([]verify.Finding{{ID: "compared", Status: verify.Pass, Detail: summary}}, findings, c.History.Unread())
	return verify.Conclude(report.KindHistory, c.New.Input.Name, summary, findings)
}
