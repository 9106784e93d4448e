package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/verify"
)

// A textWriter puts the failed claims first, then the findings, and the verdict last, where a terminal leaves it in sight.
type textWriter struct {
	out    io.Writer
	colour bool
}

func (t textWriter) report(v view) {
	for _, r := range v.Results {
		t.overview(r)
	}
	for _, r := range v.Results {
		t.findings(v, r)
	}
	if len(v.Claims.Gates) > 1 {
		t.claims(v.Claims)
	}
	roleWidth := 0
	for _, in := range v.Inputs {
		roleWidth = max(roleWidth, utf8.RuneCountInString(in.Role))
	}
	for _, in := range v.Inputs {
		fmt.Fprintln(t.out, strings.TrimRight(fmt.Sprintf("%-*s  %s  %s", roleWidth, in.Role, in.Name, in.Digest), " "))
	}
	for i, r := range v.Results {
		if i == 0 || r.Subject != v.Results[i-1].Subject {
			fmt.Fprintln(t.out)
			if r.Subject != "" {
				fmt.Fprintf(t.out, "Results for %s\n", r.Subject)
			}
		}
		fmt.Fprintf(t.out, "  %-12s  %s  %s\n", r.Kind, t.paint(r.Status, fmt.Sprintf("%-11s", r.Status)), r.Summary)
		for _, g := range r.Groups {
			fmt.Fprintf(t.out, "    %-23s  %s\n", g.Name, g.Counts)
		}
	}
	fmt.Fprintf(t.out, "\n%s: %s\n", t.paint(v.Status, strings.ToUpper(string(v.Status))), v.Verdict)
}

func (t textWriter) overview(r resultView) {
	if len(r.Overview.Claims) == 0 {
		return
	}
	fmt.Fprintf(t.out, "== %s\n\n", strings.TrimSpace("failures by claim: "+r.Subject))
	if len(r.Overview.Rates) > 0 {
		fmt.Fprintf(t.out, "%s\n\n", strings.Join(r.Overview.Rates, "\n"))
	}
	width := 0
	for _, line := range r.Overview.Claims {
		width = max(width, utf8.RuneCountInString(line.Claim))
	}
	for _, line := range r.Overview.Claims {
		fmt.Fprintf(t.out, "  %-*s  %s\n", width, line.Claim, line.Counts)
	}
	fmt.Fprintln(t.out)
}

func (t textWriter) findings(v view, r resultView) {
	listed, note := v.listed(r)
	notable := foldUnchecked(listed)
	if len(notable) == 0 {
		return
	}
	fmt.Fprintf(t.out, "== %s\n\n", strings.TrimSpace(r.Kind+" "+r.Subject))
	for i, f := range notable {
		shade := verify.NotChecked
		if f.Status == verify.Fail && !f.Known {
			shade = verify.Fail
		}
		fmt.Fprintf(t.out, "%s  %s", t.paint(shade, strings.ToUpper(f.Label)), f.Name())
		if f.Claim != "" {
			fmt.Fprintf(t.out, "  [%s]", f.Claim)
		}
		if f.Brief {
			fmt.Fprintln(t.out, strings.TrimRight("  "+f.Preview(), " "))
		} else {
			fmt.Fprintln(t.out)
			for _, line := range f.body() {
				fmt.Fprintf(t.out, "  %s\n", line)
			}
		}
		if !f.Brief || i+1 == len(notable) || !notable[i+1].Brief {
			fmt.Fprintln(t.out)
		}
	}
	if note != "" {
		fmt.Fprintf(t.out, "%s\n\n", note)
	}
}

const maxLikewise = 20

// foldUnchecked shows as one entry the findings that were not checked for the same reason.
func foldUnchecked(findings []findingView) (folded []findingView) {
	first, others := map[string]int{}, map[int][]string{}
	for _, f := range findings {
		reason := fmt.Sprintf("%q", []any{f.Group, f.Subject, f.field("detail"), f.field("fix")})
		if i, seen := first[reason]; seen && f.Status == verify.NotChecked {
			others[i] = append(others[i], f.ID)
			continue
		}
		if f.Status == verify.NotChecked {
			first[reason] = len(folded)
		}
		folded = append(folded, f)
	}
	for i, ids := range others {
		if len(ids) > maxLikewise {
			ids = append(ids[:maxLikewise], fmt.Sprintf("and %d more", len(ids)-maxLikewise))
		}
		folded[i].Fields = append(slices.Clip(folded[i].Fields), field{"likewise", []string{strings.Join(ids, ", ")}})
	}
	return folded
}

// claims compares the gates on each claim that one of them fails.
func (t textWriter) claims(m heatMap) {
	fmt.Fprint(t.out, "== findings passed, by claim and gate\n\n")
	for i, gate := range m.Gates {
		fmt.Fprintf(t.out, "gate %d: %s\n", i+1, gate)
	}
	rows := slices.DeleteFunc(slices.Clone(m.Rows), func(row heatRow) bool {
		return !slices.ContainsFunc(row.Cells, func(c heatCell) bool { return c.Failed > 0 })
	})
	rows = append(rows, m.Total)
	claimWidth, cellWidth := 0, len("gate 10")
	for _, row := range rows {
		claimWidth = max(claimWidth, utf8.RuneCountInString(row.Claim))
		for _, c := range row.Cells {
			cellWidth = max(cellWidth, utf8.RuneCountInString(c.Text()))
		}
	}
	fmt.Fprintf(t.out, "\n%-*s", claimWidth, "claim")
	for i := range m.Gates {
		fmt.Fprintf(t.out, "  %*s", cellWidth, fmt.Sprint("gate ", i+1))
	}
	for _, row := range rows {
		fmt.Fprintf(t.out, "\n%-*s", claimWidth, row.Claim)
		for _, c := range row.Cells {
			fmt.Fprintf(t.out, "  %*s", cellWidth, c.Text())
		}
	}
	fmt.Fprint(t.out, "\n\n")
}

var statusColours = map[verify.Status]string{verify.Pass: "32", verify.Fail: "1;31", verify.NotChecked: "33"}

func (t textWriter) paint(status verify.Status, text string) string {
	if !t.colour {
		return text
	}
	return "\x1b[" + statusColours[status] + "m" + text + "\x1b[0m"
}
