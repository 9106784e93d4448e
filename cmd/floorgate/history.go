package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

var historyVerb = command{
	name:    "history",
	usage:   "[flags]",
	summary: "List the gate's receipts and the events of supervised runs, oldest first.",
	example: "floorgate history --events floor",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var h history
		flags.BoolVar(&h.json, "json", false, "print the receipts as they are stored, one JSON object a line")
		flags.Func("events", "show only one `KIND` of event: floor, for the hook's floor and those of supervised runs", func(kind string) error {
			if h.floorOnly = true; kind != "floor" {
				return errors.New(`the only kind is "floor"`)
			}
			return nil
		})
		return h.run
	},
}

type history struct{ json, floorOnly bool }

func (h *history) run(sys system, args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	log := receipt.Log{Dir: sys.stateDir()}
	if log.Dir == "" {
		return errors.New("there is no state folder: set HOME or XDG_STATE_HOME")
	}
	out, shown := bufio.NewWriter(sys.stdout), 0
	damaged, err := log.Each(func(r receipt.Receipt, line []byte) (err error) {
		switch {
		case h.floorOnly && r.Layer != string(ruling.Floor) && r.Layer != string(ruling.Run):
			return nil
		case h.json:
			_, err = fmt.Fprintf(out, "%s\n", line)
		default:
			_, err = fmt.Fprintln(out, historyLine(r))
		}
		shown++
		return err
	})
	err = errors.Join(err, out.Flush())
	if damaged > 0 {
		fmt.Fprintf(sys.stderr, "floorgate history: skipped %d lines that are no receipts\n", damaged)
	}
	if shown == 0 && err == nil && !h.json {
		fmt.Fprintln(sys.stderr, "No receipts in", printable(log.Path()))
	}
	return err
}

func historyLine(r receipt.Receipt) string {
	notes := []string{r.Harness, r.Confidence, r.Class}
	if r.Escalated {
		notes = append(notes, "escalated")
	}
	if r.Policy != "" {
		notes = append(notes, "policy="+r.Policy)
	}
	if r.LiftedBy != "" {
		notes = append(notes, "lifted_by="+r.LiftedBy)
	}
	line := fmt.Sprintf("%s  %-4s  %-8s  %-23s  %s", r.Time.UTC().Format(time.RFC3339), r.Verdict, r.Layer,
		cmp.Or(r.Shape, r.Rule, "-"), strings.Join(strings.Fields(strings.Join(notes, " ")), " "))
	return printable(strings.TrimSpace(line))
}
