package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// A causeView is the findings that share a cause.
type causeView struct {
	Heading string
	Status  verify.Status
	Items   []*item
	// Machines counts the machines that have any of them.
	Machines int

	last *machineView
}

// An item is one sentence, and every place where it holds.
type item struct {
	Sentence, ID, Fix string
	Places            []place
}

type place struct{ Machine, Who, Path string }

func (v *fleetView) addFindings() {
	problems, warnings := causeList{}, causeList{}
	limits, projects := map[string]bool{}, false
	for _, m := range v.Machines {
		for i, r := range m.audited.results {
			at := place{Machine: m.Name}
			if a := slices.IndexFunc(m.audited.Agents, func(a Agent) bool { return a.Result == i }); a >= 0 {
				at.Who = OneLine(m.audited.Agents[a].who())
			} else if p := slices.IndexFunc(m.audited.Programs, func(p Program) bool { return slices.Contains(p.Results, i) }); p >= 0 {
				at.Path = OneLine(m.audited.Programs[p].Path)
			}
			found := reasons(r)
			for _, f := range found {
				cause := causeOf(f.ID)
				if isConsequence(f.ID) {
					cause = causeOf(found[0].ID)
				}
				if f.ID == UnprotectedProject { // its cause has the same fix
					f.Fix = ""
				}
				problems.add(cause, m, at, f)
			}
			for _, f := range r.Findings {
				switch {
				case f.Group != "":
				case f.Warning && f.Status == verify.Pass:
					warnings.add(causeOf(f.ID), m, at, f)
				case f.ID == "project":
					projects = true
				case f.Status == verify.NotChecked && !slices.Contains(found, f):
					limits[limitOf(at, f, len(v.Machines) == 1)] = true
				}
			}
		}
	}
	v.Problems, v.Warnings = problems.sorted(), warnings.sorted()
	if projects {
		limits["Projects that no agent has a record of, or that are no longer on the disk, were not read. A project's settings can switch a gate off."] = true
	}
	for limit := range limits {
		v.Limits = append(v.Limits, limit)
	}
	slices.Sort(v.Limits)
}

// limitOf names the place only for a machine alone, so that a fleet has each limit once.
func limitOf(at place, f verify.Finding, alone bool) string {
	detail := OneLine(clip(strings.ReplaceAll(f.Detail, "\n", " ")))
	switch {
	case f.ID == "unseen":
		_, agent, _ := strings.Cut(at.Who, "'s ")
		return cmp.Or(agent, at.Who) + ": " + lowerFirst(strings.TrimPrefix(detail, "No disk shows these: "))
	case alone && f.Subject != "" && f.ID != CollectorsWord:
		return detail + " (" + OneLine(f.Subject) + ")"
	}
	return detail
}

type causeList struct {
	all   []*causeView
	items map[[4]string]*item
}

func (l *causeList) add(cause string, m *machineView, at place, f verify.Finding) {
	i := slices.IndexFunc(l.all, func(c *causeView) bool { return c.Heading == capital(cause) && c.Status == f.Status })
	if i < 0 {
		i, l.all = len(l.all), append(l.all, &causeView{Heading: capital(cause), Status: f.Status})
	}
	c := l.all[i]
	if c.last != m {
		c.Machines, c.last = c.Machines+1, m
	}
	key := [4]string{fmt.Sprint(i), f.ID, f.Detail, f.Fix}
	if l.items[key] == nil {
		if l.items == nil {
			l.items = map[[4]string]*item{}
		}
		l.items[key] = &item{Sentence: OneLine(clip(strings.ReplaceAll(f.Detail, "\n", " "))), ID: OneLine(f.ID), Fix: OneLine(clip(f.Fix))}
		c.Items = append(c.Items, l.items[key])
	}
	at.Path = cmp.Or(OneLine(clip(f.Subject)), at.Path)
	l.items[key].Places = append(l.items[key].Places, at)
}

func (l *causeList) sorted() []*causeView {
	slices.SortStableFunc(l.all, func(a, b *causeView) int {
		return cmp.Or(urgency(a.Status)-urgency(b.Status), b.Machines-a.Machines)
	})
	return l.all
}

// maxWarningPlaces bounds where one warning is said to hold, and maxWarningItems the sentences of one cause. A
// problem is always given in full.
const (
	maxWarningPlaces = 5
	maxWarningItems  = 5
)

// Brief returns a warning's cause with only its first sentences and places, if several machines have it.
func (c *causeView) Brief() (brief briefCause) {
	if c.Machines == 1 {
		return c.Whole()
	}
	brief.causeView = causeView{Heading: c.Heading, Status: c.Status, Machines: c.Machines}
	for i, one := range c.Items {
		kept := *one
		if kept.Places = kept.Places[:min(len(kept.Places), maxWarningPlaces)]; i < maxWarningItems {
			brief.Items, brief.LeftOut = append(brief.Items, &kept), brief.LeftOut-len(kept.Places)
		}
		brief.LeftOut += len(one.Places)
	}
	return brief
}

// Whole returns a problem's cause in the same form.
func (c *causeView) Whole() briefCause { return briefCause{causeView: *c} }

type briefCause struct {
	causeView
	LeftOut int
}

// Note says what was left out.
func (b briefCause) Note() string {
	if b.LeftOut == 0 {
		return ""
	}
	return "The JSON report lists " + count(b.LeftOut, "more place") + "."
}

// where names a place on one line. The machine goes without saying if there is only one.
func (p place) where(fleet bool) string {
	parts := []string{p.Who, p.Path}
	if fleet {
		parts = slices.Insert(parts, 0, p.Machine)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
