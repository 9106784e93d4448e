package hook

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Explain prints how a request would be judged. It writes no receipt and spends no confirmation.
func (p Process) Explain(req harness.Request, flags gateconfig.Layers) {
	g := p.Gate(flags)
	stalled := func(d gate.Decision) {
		fmt.Fprintln(p.Stderr, d.Message())
		p.Exit(1)
	}
	d := gate.Guard(gate.Deadline, stalled, func() gate.Decision { return g.Decide(req) })
	if d.Effects != nil {
		printSection(p.Stdout, "Commands found", commandLines(d.Effects))
	}
	printSection(p.Stdout, "Rules", rulingLines(d.Rulings))
	if d.Policy != "" {
		fmt.Fprintln(p.Stdout, "Policy:", d.Policy)
	}
	fmt.Fprintln(p.Stdout, "Verdict:", d.Verdict)
	for _, line := range d.Advice() {
		fmt.Fprintln(p.Stdout, line)
	}
}

// maxSectionLines bounds each list that is printed.
const maxSectionLines = 200

func printSection(w io.Writer, heading string, lines []string) {
	var shown []string
	for _, line := range lines {
		if len(shown) == maxSectionLines {
			shown = append(shown, "...")
			break
		}
		if !slices.Contains(shown, line) {
			shown = append(shown, line)
		}
	}
	if len(shown) == 0 {
		shown = []string{"none"}
	}
	fmt.Fprintf(w, "%s:\n  %s\n", heading, strings.Join(shown, "\n  "))
}

func commandLines(a *effect.Effects) []string {
	var lines []string
	for _, c := range a.Calls {
		if c.Runs == effect.IfNameMatches || c.Runs == effect.IfDataRuns {
			continue
		}
		line := strings.Repeat("  ", int(c.Depth)) + word.Show(c.Name)
		for _, arg := range c.Args {
			if shown := word.Show(arg); shown == "" || strings.Contains(shown, " ") {
				line += " '" + shown + "'"
			} else {
				line += " " + shown
			}
		}
		lines = append(lines, line+map[effect.Condition]string{effect.Remotely: "  (on another machine)", effect.IfArgumentRuns: "  (if an argument is run)"}[c.Runs])
	}
	for _, w := range a.Writes {
		lines = append(lines, strings.Repeat("  ", int(w.Depth))+"> "+word.Show(w.Target))
	}
	if len(a.LostTrack) > 0 {
		lines = append(lines, "(and text that could not be followed)")
	}
	return lines
}

func rulingLines(rulings []ruling.Ruling) []string {
	var lines []string
	for _, r := range rulings {
		line := fmt.Sprintf("%-4s  %s: %s", r.Verdict, r.Rule, r.Why)
		if r.LiftedBy != "" {
			line += " (lifted by " + string(r.LiftedBy) + ")"
		}
		lines = append(lines, line)
	}
	return lines
}
