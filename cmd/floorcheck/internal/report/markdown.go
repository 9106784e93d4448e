package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMarkdownFindings keeps a result small enough for a comment or a job summary.
const maxMarkdownFindings = 50

func writeMarkdown(out io.Writer, v view) {
	fmt.Fprintf(out, "# %s: %s\n\n**Verdict:** %s\n\n", prose(v.Title), v.Status, prose(v.Verdict))
	tableHead(out, "Result", "Subject", "Status", "Summary")
	for _, r := range v.Results {
		summary := prose(r.Summary)
		for _, g := range r.Groups {
			summary += "<br>" + prose(g.Name+": "+g.Counts)
		}
		tableRow(out, prose(r.Kind), code(r.Subject), "**"+string(r.Status)+"**", summary)
	}
	for _, r := range v.Results {
		markdownOverview(out, r)
	}
	if len(v.Claims.Gates) > 1 {
		markdownClaims(out, v.Claims)
	}
	for _, r := range v.Results {
		markdownFindings(out, v, r)
	}
	if len(v.Inputs) > 0 {
		fmt.Fprint(out, "\n## Inputs\n\n")
		tableHead(out, "Role", "Name", "Digest")
		for _, in := range v.Inputs {
			tableRow(out, prose(in.Role), code(in.Name), code(in.Digest))
		}
	}
	fmt.Fprintf(out, "\nWritten by floorcheck %s.\n", code(v.Version))
}

func markdownClaims(out io.Writer, m heatMap) {
	fmt.Fprint(out, "\n## Findings passed, by claim and gate\n\n")
	head := []string{"Claim"}
	for _, gate := range m.Gates {
		head = append(head, code(gate))
	}
	tableHead(out, head...)
	for _, row := range append([]heatRow{m.Total}, m.Rows...) {
		cells := []string{prose(row.Claim)}
		for _, c := range row.Cells {
			cells = append(cells, c.Text())
		}
		tableRow(out, cells...)
	}
}

func markdownOverview(out io.Writer, r resultView) {
	if len(r.Overview.Claims) == 0 {
		return
	}
	fmt.Fprintf(out, "\n## Failures by claim: %s\n\n", code(r.Subject))
	tableHead(out, "Claim", "Tests")
	for _, line := range r.Overview.Claims {
		tableRow(out, code(line.Claim), prose(line.Counts))
	}
}

func markdownFindings(out io.Writer, v view, r resultView) {
	notable, note := v.listed(r)
	if len(notable) > 0 {
		fmt.Fprintf(out, "\n## Findings: %s %s\n", prose(r.Kind), code(r.Subject))
	}
	for i, f := range notable {
		if i == maxMarkdownFindings && !v.AllFailures {
			note = fmt.Sprintf("%d more findings are left out here. --all-failures lists them, as do the JSON, JUnit and HTML reports.", len(r.Notable())-i)
			break
		}
		fmt.Fprintf(out, "\n### %s: %s %s\n", prose(f.Label), code(f.Name()), code(f.Claim))
		// Each line of a body starts with a label or a bar, so none can close the fence.
		if body := f.body(); len(body) > 0 {
			fmt.Fprintf(out, "\n```text\n%s\n```\n", strings.Join(body, "\n"))
		}
	}
	if note != "" {
		fmt.Fprintf(out, "\n%s\n", note)
	}
}

func tableHead(out io.Writer, cells ...string) {
	tableRow(out, cells...)
	fmt.Fprintf(out, "|%s\n", strings.Repeat("---|", len(cells)))
}

func tableRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

// plainWord matches what no Markdown dialect turns into a link, a mention or an emoji.
var plainWord = regexp.MustCompile(`^[\pL\pN(),;%'"-]*(\.\pN+%?\)?)?[.,:;]?$`)

// prose keeps ordinary words as they are, and sets any other as code.
func prose(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = code(word)
		}
	}
	return strings.Join(words, " ")
}

// code sets text as code. Dialects disagree on backticks and bars inside a
// table, so text with either has its punctuation written as character references.
func code(text string) string {
	if text == "" {
		return ""
	}
	if !strings.ContainsAny(text, "`|") {
		return "`" + text + "`"
	}
	var b strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return "<code>" + b.String() + "</code>"
}
