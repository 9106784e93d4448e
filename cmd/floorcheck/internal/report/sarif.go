package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// GitHub shows 5,000 results of a run, takes 255 characters for a rule's name, and refuses a file of more than 10 MB
// after gzip. These limits keep within all three.
const (
	maxAlerts       = 5000
	maxRuleBytes    = 200
	maxMessageBytes = 1500
	maxExamples     = 3
)

// The levels of SARIF, from the gravest.
var levels = []string{"error", "warning", "note"}

// An alert is all that one rule finds in one place. A broken claim is one alert, however many vectors show it.
type alert struct {
	rule, level string
	result      *verify.Result
	findings    []verify.Finding
	// text stands in for findings, in an alert about a result or the report as a whole.
	text string
}

type object = map[string]any

func message(text string) object { return object{"text": text} }

func writeSARIF(out io.Writer, r *Report) error {
	alerts := alertsOf(r)
	invocation := object{"executionSuccessful": overall(r.Results) != verify.NotChecked}
	if over := len(alerts) - maxAlerts; over > 0 {
		alerts = alerts[:maxAlerts]
		invocation["toolExecutionNotifications"] = []object{{"level": "warning", "message": message(fmt.Sprintf("%d more results are left out. The JSON report has them all.", over))}}
	}
	rules, results, index, places := []object{}, []object{}, map[string]int{}, newLocator(r.Inputs)
	for _, a := range alerts {
		if _, known := index[a.rule]; !known {
			index[a.rule], rules = len(rules), append(rules, a.describeRule())
		}
		results = append(results, object{
			"ruleId": a.rule, "ruleIndex": index[a.rule], "level": a.level, "message": message(a.message()),
			"locations":           []object{{"physicalLocation": places.locate(a)}},
			"partialFingerprints": object{"primaryLocationLineHash": fmt.Sprintf("%.8x:1", sha256.Sum256([]byte(a.identity())))},
		})
	}
	return writeJSON(out, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": r.Tool.Name, "version": r.Tool.Version, "rules": rules}},
			// GitHub keeps apart the uploads of one commit by this category.
			"automationDetails": object{"id": strings.TrimSuffix(r.Tool.Name+"/"+r.Tool.Command+"/"+r.Conditions.Harness, "/") + "/"},
			"invocations":       []object{invocation},
			"results":           results,
		}},
	})
}

// alertsOf puts the gravest first. A run that could not check has an alert too, since none would close all earlier ones.
func alertsOf(r *Report) (alerts []*alert) {
	byIdentity := map[string]*alert{}
	for i := range r.Results {
		result := &r.Results[i]
		for _, f := range result.Findings {
			a := &alert{rule: ruleOf(result.Kind, f), level: levelOf(f), result: result, findings: []verify.Finding{f}}
			if a.level == "" {
				continue
			}
			if same := byIdentity[a.identity()]; same != nil {
				same.findings = append(same.findings, f)
			} else {
				byIdentity[a.identity()], alerts = a, append(alerts, a)
			}
		}
		whole := func(name, level string) {
			alerts = append(alerts, &alert{rule: string(result.Kind) + "/" + name, level: level, result: result, text: result.Summary})
		}
		switch {
		case result.Incomplete:
			whole("incomplete", "error")
		case result.Status == verify.Fail && verify.Count(result.Findings).Failed == 0:
			whole("failed", "error")
		case result.Sample:
			whole("sample", "note")
		}
	}
	if overall(r.Results) == verify.NotChecked && !slices.ContainsFunc(alerts, func(a *alert) bool { return a.level == "error" }) {
		alerts = append(alerts, &alert{rule: "incomplete", level: "error", result: &verify.Result{}, text: "Nothing was checked."})
	}
	slices.SortStableFunc(alerts, func(a, b *alert) int { return slices.Index(levels, a.level) - slices.Index(levels, b.level) })
	return alerts
}

func levelOf(f verify.Finding) string {
	switch {
	case f.Status == verify.Fail && !f.Known:
		return "error"
	case f.Status == verify.Fail:
		return "warning"
	case f.Warning:
		return "note"
	}
	return ""
}

// ruleOf gives a rule an id that no run changes. Recorded commands have ids such as "line 7", which would.
func ruleOf(kind verify.Kind, f verify.Finding) string {
	name := cmp.Or(f.Claim, f.ID)
	if kind == KindReplay || kind == KindHistory {
		name = "command"
	}
	return shorten(OneLine(string(kind)+"/"+name), maxRuleBytes)
}

// identity leaves out lines, digests and counts, so that an alert stays the same one while its cause lasts.
func (a *alert) identity() string {
	return fmt.Sprintf("%q", []string{a.rule, a.level, a.result.Subject, a.first().Subject})
}

func (a *alert) first() verify.Finding {
	if len(a.findings) == 0 {
		return verify.Finding{}
	}
	return a.findings[0]
}

var questions = map[verify.Kind]string{
	verify.Origin:       "Who built these bytes?",
	verify.Constants:    "Does the gate carry the edges that its page vouches for?",
	verify.Behaviour:    "Does the gate act as its page says?",
	verify.Installation: "Will the agent really call the gate?",
	verify.Rebuild:      "Does the source give these bytes?",
	KindReplay:          "Which recorded commands would the gate have stopped?",
	KindEdges:           "Did a change to the gate's edges loosen it?",
	KindVerdicts:        "Does the gate let through what it used to stop?",
	KindHistory:         "Does the gate now answer recorded commands otherwise?",
}

func (a *alert) describeRule() object {
	question := cmp.Or(questions[a.result.Kind], "Could the check be made?")
	return object{
		"id": a.rule, "name": a.rule, "shortDescription": message(plain(a.rule)), "fullDescription": message(question),
		"help":       message(question + " The alert has examples, and floorcheck's other reports have every finding."),
		"properties": object{"tags": []string{"floorcheck"}},
	}
}

func (a *alert) message() string {
	text := []string{OneLine(strings.TrimSpace(a.result.Subject + " " + a.text))}
	if n := len(a.findings); n > 1 {
		text[0] += fmt.Sprintf(" has %d findings under this rule.", n)
	}
	for _, f := range a.findings[:min(len(a.findings), maxExamples)] {
		v := newFindingView(f)
		text = append(append(text, v.Label+": "+v.Name()), v.body()...)
	}
	if len(a.findings) == 1 { // GitHub makes a title of the first line
		text = append([]string{text[1] + ", in " + text[0] + "."}, text[2:]...)
	}
	return plain(shorten(cmp.Or(strings.Join(text, "\n"), a.rule), maxMessageBytes))
}

// plain keeps text from becoming one of SARIF's links or placeholders.
var plain = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}
