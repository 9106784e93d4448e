package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle template.CSS
)

func writeHTML(out io.Writer, v view) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return pageStyle },
		"join":   func(lines []string) string { return strings.Join(lines, "\n") },
		"class":  func(s verify.Status) string { return strings.ReplaceAll(string(s), " ", "-") },
		"anchor": func(result int, claim string) string { return fmt.Sprintf("r%d-%x", result, claim) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(out, v)
}

// A claimFindings is the notable findings of one claim, or those of none.
type claimFindings struct {
	Claim    string
	Findings []findingView
}

// ByClaim groups the notable findings, with the claims that fail first.
func (r resultView) ByClaim() []claimFindings {
	var groups []claimFindings
	index := map[string]int{}
	for _, f := range r.Notable() {
		if _, ok := index[f.Claim]; !ok {
			index[f.Claim] = len(groups)
			groups = append(groups, claimFindings{Claim: f.Claim})
		}
		group := &groups[index[f.Claim]]
		group.Findings = append(group.Findings, f)
	}
	return groups
}

// Failed counts the group's failures.
func (c claimFindings) Failed() int {
	n := 0
	for _, f := range c.Findings {
		if f.Status == verify.Fail && !f.Known {
			n++
		}
	}
	return n
}

// Evidence lists the passes that stand alone, such as a signer or a
// fingerprint. Passes in a group run to thousands, and are only counted.
func (r resultView) Evidence() []findingView {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f findingView) bool { return f.Label != "" || f.Group != "" })
}

// Preview is the start of the command, for the line that a reader expands.
func (f findingView) Preview() string {
	if len(f.Fields) == 0 || f.Fields[0].Name != "command" {
		return ""
	}
	first := []rune(f.Fields[0].Lines[0])
	if len(first) > 80 || len(f.Fields[0].Lines) > 1 {
		return string(first[:min(len(first), 80)]) + " …"
	}
	return string(first)
}
