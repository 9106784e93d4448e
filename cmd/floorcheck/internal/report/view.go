package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// A view is a report arranged for a reader. All of its strings have been
// through OneLine, so a format has only its own markup left to escape.
type view struct {
	Title       string
	Version     string
	Status      verify.Status
	Verdict     string
	Inputs      []verify.Input
	Results     []resultView
	Claims      heatMap
	AllFailures bool
}

type resultView struct {
	Kind, Subject, Summary string
	Status                 verify.Status
	Incomplete             bool
	Overview               overview
	Groups                 []groupTally
	Findings               []findingView
}

type groupTally struct{ Name, Counts string }

type findingView struct {
	ID, Group, Claim, Subject string
	Status                    verify.Status
	Known                     bool
	Brief                     bool   // text gives it one line
	Label                     string // the kind of failure, "warning" or "not checked"; empty for a plain pass
	Fields                    []field
}

type field struct {
	Name  string
	Lines []string
}

func newView(r *Report) view {
	v := view{
		Title:       OneLine(strings.TrimSpace(r.Tool.Name + " " + r.Tool.Command)),
		Version:     OneLine(r.Tool.Version),
		Status:      overall(r.Results),
		Verdict:     OneLine(cmp.Or(r.Closing, closing(r.Results)) + caveats(r.Results)),
		Claims:      newHeatMap(r.Results),
		AllFailures: r.AllFailures,
	}
	for _, in := range r.Inputs {
		v.Inputs = append(v.Inputs, verify.Input{Role: OneLine(in.Role), Name: OneLine(in.Name), Digest: OneLine(in.Digest)})
	}
	for _, result := range r.Results {
		v.Results = append(v.Results, newResultView(result))
	}
	return v
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// shownStatus never shows a pass that the exit code would not count as one.
func shownStatus(r verify.Result) verify.Status { return overall([]verify.Result{r}) }

func newResultView(r verify.Result) resultView {
	v := resultView{
		Kind: OneLine(string(r.Kind)), Subject: OneLine(r.Subject), Summary: OneLine(r.Summary),
		Status: shownStatus(r), Incomplete: r.Incomplete, Overview: newOverview(r),
	}
	var names []string
	groups := map[string][]verify.Finding{}
	for _, f := range r.Findings {
		v.Findings = append(v.Findings, newFindingView(f))
		if f.Group != "" && r.Kind != KindReplay {
			names = appendNew(names, f.Group)
			groups[f.Group] = append(groups[f.Group], f)
		}
	}
	for _, name := range names {
		v.Groups = append(v.Groups, groupTally{OneLine(name), OneLine(counts(verify.Count(groups[name])))})
	}
	return v
}

func counts(t verify.Tally) string {
	text := fmt.Sprintf("%d passed", t.Passed)
	if t.Failed > 0 {
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(t.Failures)) {
			kinds = append(kinds, fmt.Sprintf("%s %d", cmp.Or(kind, verify.Violation), t.Failures[kind]))
		}
		text += fmt.Sprintf(", %d failed (%s)", t.Failed, strings.Join(kinds, ", "))
	}
	if t.Known > 0 {
		text += fmt.Sprintf(", %d known to fail", t.Known)
	}
	if t.NotChecked > 0 {
		text += fmt.Sprintf(", %d not checked", t.NotChecked)
	}
	return text
}

func newFindingView(f verify.Finding) findingView {
	v := findingView{ID: OneLine(f.ID), Group: OneLine(f.Group), Claim: OneLine(f.Claim), Subject: OneLine(f.Subject), Status: f.Status}
	switch {
	case f.Status == verify.Fail && f.Known:
		v.Known, v.Label = true, OneLine("known "+string(cmp.Or(f.Failure, verify.Violation)))
	case f.Status == verify.Fail:
		v.Label = OneLine(string(cmp.Or(f.Failure, verify.Violation)))
	case f.Status != verify.Pass:
		v.Status, v.Label = verify.NotChecked, string(verify.NotChecked)
	case f.Warning:
		v.Label = "warning"
	}
	for _, part := range [][2]string{{"command", f.Command}, {"want", f.Want}, {"got", f.Got}, {"detail", f.Detail}, {"fix", f.Fix}} {
		if part[1] != "" {
			v.Fields = append(v.Fields, field{part[0], lines(clip(part[1]))})
		}
	}
	if f.Reproduce != "" {
		v.Fields = append(v.Fields, field{"reproduce", []string{OneLine(f.Reproduce)}})
	}
	return v
}

// Notable lists the findings that need a reader: failures first, then warnings, then what was not checked.
func (r resultView) Notable() []findingView {
	var notable []findingView
	for _, status := range []verify.Status{verify.Fail, verify.Pass, verify.NotChecked} {
		for _, f := range r.Findings {
			if f.Status == status && f.Label != "" {
				notable = append(notable, f)
			}
		}
	}
	return notable
}

// listed returns the findings that text and Markdown spell out, and a line on those that they do not.
func (v view) listed(r resultView) (findings []findingView, note string) {
	findings, leftOut := r.Examples()
	switch {
	case v.AllFailures:
		return r.Notable(), ""
	case leftOut == 0:
		return findings, ""
	}
	return findings, fmt.Sprintf("%d more failures are left out here. --all-failures lists them, as do the JSON, JUnit and HTML reports.", leftOut)
}

// Name is the id within its group, and what it narrows the subject to.
func (f findingView) Name() string {
	name := f.ID
	if f.Group != "" {
		name = f.Group + "/" + name
	}
	if f.Subject != "" {
		name += " in " + f.Subject
	}
	return name
}

// field returns the lines of the named field, if there is one.
func (f findingView) field(name string) []string {
	for _, field := range f.Fields {
		if field.Name == name {
			return field.Lines
		}
	}
	return nil
}

// body lays the fields out in two columns. A bar starts each further line of a
// field, so that no text can pose as a line of the report.
func (f findingView) body() []string {
	var body []string
	for _, field := range f.Fields {
		for i, line := range field.Lines {
			label := field.Name + ":"
			if i > 0 {
				label = "         |"
			}
			body = append(body, fmt.Sprintf("%-10s %s", label, line))
		}
	}
	return body
}
