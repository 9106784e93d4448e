package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var explainVerb = command{
	name:    "explain",
	usage:   "[flags] COMMAND",
	summary: "Show how a command would be judged, without running it or writing anything.\nQuote the command as one argument, or give - to read it from standard input.",
	example: `floorgate explain 'cd build && find . -name "*.o" -delete'`,
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		dir := flags.String("dir", ".", "the `FOLDER` in which the command would run")
		project := flags.String("project", "", "the project's `FOLDER` (default: the git work tree around --dir)")
		var layers gateconfig.Layers
		layers.Declare(flags)
		return func(sys system, args []string) error {
			args, err := flagsAnywhere(flags, args)
			if err != nil {
				return err
			}
			return explain(sys, args, *dir, *project, layers)
		}
	},
}

func explain(sys system, args []string, dir, project string, layers gateconfig.Layers) error {
	text, err := commandArgument(sys, args)
	if err != nil {
		return err
	}
	cwd, err := sys.getwd()
	if err != nil {
		return err
	}
	req := harness.Request{Harness: harness.Claude, Tool: harness.Shell, Command: text, Dir: absolute(cwd, dir), CanAsk: true}
	if req.Start = req.Dir; project != "" {
		req.Project = absolute(cwd, project)
	}
	g := sys.gate(layers)
	stalled := func(d gate.Decision) {
		fmt.Fprintln(sys.stderr, d.Message())
		sys.exit(exitFailure)
	}
	d := gate.Guard(gate.Deadline, stalled, func() gate.Decision { return g.Decide(req) })
	if d.Analysis != nil {
		printSection(sys.stdout, "Commands found", commandLines(d.Analysis))
	}
	printSection(sys.stdout, "Rules", rulingLines(d.Rulings))
	if d.Policy != "" {
		fmt.Fprintln(sys.stdout, "Policy:", d.Policy)
	}
	fmt.Fprintln(sys.stdout, "Verdict:", d.Verdict)
	for _, line := range d.Advice() {
		fmt.Fprintln(sys.stdout, line)
	}
	return nil
}

// maxSectionLines bounds each list that explain prints.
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

func commandLines(a *shell.Analysis) []string {
	var lines []string
	for _, c := range a.Calls {
		if c.Reach == shell.UnknownName || c.Reach == shell.Untraced {
			continue
		}
		line := strings.Repeat("  ", c.Depth) + word.Show(c.Name)
		for _, arg := range c.Args {
			if shown := word.Show(arg); shown == "" || strings.Contains(shown, " ") {
				line += " '" + shown + "'"
			} else {
				line += " " + shown
			}
		}
		lines = append(lines, line+map[shell.Reach]string{shell.Remote: "  (on another machine)", shell.Argument: "  (if an argument is run)"}[c.Reach])
	}
	for _, w := range a.Writes {
		lines = append(lines, strings.Repeat("  ", w.Depth)+"> "+word.Show(w.Target))
	}
	if len(a.Doubts) > 0 || a.Lost {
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
