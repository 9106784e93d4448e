package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

const (
	oddGate = "differs from the others"
	// whatAGateIs is for a reader who has never seen this tool.
	whatAGateIs = "A coding agent runs commands on a developer's machine. A gate is a program that the agent asks before each command, " +
		"and that refuses destructive ones. Here an agent is protected if its settings call a gate, and there is evidence that the gate works."
)

func (f fact) line() string {
	text := strings.TrimSpace(f.Value + " " + f.Digest)
	if f.Note != "" {
		text += ", " + f.Note
	}
	if f.Odd {
		text += " (" + oddGate + ")"
	}
	return text
}

// gatesLine is a machine's gates for the matrix.
func (m machineView) gatesLine() string {
	var parts []string
	for _, g := range m.Gates {
		if part := g.Short(); g.Odd {
			parts = append(parts, part+" (differs)")
		} else {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func (m machineView) row() []string {
	row := []string{m.Name}
	for _, c := range m.Cells {
		row = append(row, c.Word)
	}
	return append(row, m.gatesLine())
}

// fleet ends with the verdict, where a terminal leaves it in sight.
func (t textWriter) fleet(v fleetView) {
	for _, m := range v.Machines {
		t.machine(m, v.Few())
	}
	if v.Auditor != "" {
		fmt.Fprintf(t.out, "Audited by %s.\n\n", v.Auditor)
	}
	if len(v.Machines) > 1 {
		t.matrix(v)
	}
	for _, c := range v.Problems {
		t.cause(c.Whole(), t.paint(c.Status, strings.ToUpper(string(c.Status))), len(v.Machines) > 1)
	}
	for _, c := range v.Warnings {
		t.cause(c.Brief(), "WARNING", len(v.Machines) > 1)
	}
	if len(v.Limits) > 0 {
		fmt.Fprintf(t.out, "== What this audit does not show\n\n  %s\n\n", strings.Join(v.Limits, "\n  "))
	}
	fmt.Fprintf(t.out, "%s: %s\n", t.paint(v.Status, strings.ToUpper(string(v.Status))), v.Verdict)
}

func (t textWriter) machine(m *machineView, inFull bool) {
	fmt.Fprintln(t.out, m.Sentence)
	table := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	for _, f := range m.Facts {
		fmt.Fprintf(table, "  %s\t%s\n", f.Name, f.line())
	}
	for _, r := range m.Rows {
		if inFull {
			fmt.Fprintf(table, "  %s\t%s. %s\n", r.Who, t.paint(r.Status, capital(r.Word)), r.Summary)
		}
	}
	_ = table.Flush() // the report's writer keeps the error
	fmt.Fprintln(t.out)
}

func (t textWriter) matrix(v fleetView) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "  Machine\t%s\n", strings.Join(append(v.Agents, "Gate"), "\t"))
	for _, m := range v.Machines {
		fmt.Fprintf(table, "  %s\n", strings.Join(m.row(), "\t"))
	}
	_ = table.Flush() // a builder takes all
	rows := strings.Split(text.String(), "\n")
	fmt.Fprintf(t.out, "== Machines by agent\n\n%s\n", rows[0])
	for _, g := range v.Groups {
		fmt.Fprintf(t.out, "%s (%d)\n", t.paint(g.Status, g.Heading), len(g.Machines))
		for range g.Machines {
			rows = rows[1:]
			fmt.Fprintln(t.out, strings.TrimRight(rows[0], " "))
		}
	}
	fmt.Fprintln(t.out)
}

func (t textWriter) cause(c briefCause, label string, fleet bool) {
	fmt.Fprintf(t.out, "== %s  %s\n\n", label, c.Heading)
	for _, one := range c.Items {
		fmt.Fprintf(t.out, "  %s [%s]\n", one.Sentence, one.ID)
		for _, p := range one.Places {
			if where := p.where(fleet); where != "" {
				fmt.Fprintf(t.out, "    where: %s\n", where)
			}
		}
		if one.Fix != "" {
			fmt.Fprintf(t.out, "    fix:   %s\n", one.Fix)
		}
		fmt.Fprintln(t.out)
	}
	if c.Note() != "" {
		fmt.Fprintf(t.out, "  %s\n\n", c.Note())
	}
}

func writeFleetMarkdown(out io.Writer, v fleetView) {
	fmt.Fprintf(out, "# floorcheck audit: %s\n\n**Verdict:** %s\n\n", v.Status, prose(v.Headline+"."))
	for _, m := range v.Machines {
		fmt.Fprintf(out, "- %s\n", prose(m.Sentence))
		for _, f := range m.Facts {
			fmt.Fprintf(out, "  - %s: %s\n", f.Name, prose(f.line()))
		}
	}
	fmt.Fprintf(out, "\n%s\n", whatAGateIs)
	if len(v.Machines) > 1 {
		fmt.Fprint(out, "\n## Machines by agent\n\n")
		tableHead(out, append(append([]string{"Machine"}, v.Agents...), "Gate", "Cause")...)
		for _, m := range v.Machines {
			row := append(m.row(), m.Cause)
			for i := range row {
				row[i] = prose(row[i])
			}
			tableRow(out, row...)
		}
	}
	for _, c := range v.Problems {
		markdownCause(out, c.Whole(), capital(string(c.Status)), len(v.Machines) > 1)
	}
	for _, c := range v.Warnings {
		markdownCause(out, c.Brief(), "Warning", len(v.Machines) > 1)
	}
	if len(v.Limits) > 0 {
		fmt.Fprint(out, "\n## What this audit does not show\n\n")
	}
	for _, limit := range v.Limits {
		fmt.Fprintf(out, "- %s\n", prose(limit))
	}
	if v.Auditor != "" {
		fmt.Fprintf(out, "\nAudited by %s.\n", prose(v.Auditor))
	}
	fmt.Fprintf(out, "\nWritten by floorcheck %s.\n", code(v.Version))
}

func markdownCause(out io.Writer, c briefCause, label string, fleet bool) {
	fmt.Fprintf(out, "\n## %s: %s\n", label, c.Heading)
	for _, one := range c.Items {
		fmt.Fprintf(out, "\n**Finding:** %s %s\n\n", prose(one.Sentence), code(one.ID))
		for _, p := range one.Places {
			if where := p.where(fleet); where != "" {
				fmt.Fprintf(out, "- Where: %s\n", prose(where))
			}
		}
		if one.Fix != "" {
			fmt.Fprintf(out, "- Fix: %s\n", prose(one.Fix))
		}
	}
	if c.Note() != "" {
		fmt.Fprintf(out, "\n%s\n", c.Note())
	}
}
