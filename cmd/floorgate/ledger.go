package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

var ledgerVerb = command{
	name:  "ledger",
	usage: "add [flags] COMMAND | list [--ledger DIR]",
	summary: "Record a delete before it is run, or list the records.\n" +
		"add enumerates the command again, writes the entry and prints the command with its token. It deletes nothing.",
	example: "floorgate ledger add --asked 'clear out the old build' --confirmed 'yes, go ahead' 'rm -rf build'\nfloorgate ledger list",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		l := ledgerCommand{flags: flags}
		l.declare(flags)
		flags.StringVar(&l.folder, "ledger", "", "the ledger's `DIR` (default: ~/.claude/deletion-ledger)")
		flags.StringVar(&l.asked, "asked", "", "the `WORDS` in which the user asked for the deletion")
		flags.StringVar(&l.confirmed, "confirmed", "", "the `WORDS` in which the user agreed, having seen the manifest")
		flags.StringVar(&l.id, "id", "", "the entry's `ID` (default: the time and a short digest)")
		flags.StringVar(&l.acceptAll, "accept-all", "", "the user agreed to the whole list of hard stops that has this `DIGEST`")
		flags.Func("accept", "the user agreed to the hard stop at `PATH`; repeatable", func(path string) error {
			l.accepted = append(l.accepted, path)
			return nil
		})
		return l.run
	},
}

type ledgerCommand struct {
	surveyFlags
	flags                                   *flag.FlagSet
	folder, asked, confirmed, id, acceptAll string
	accepted                                []string
}

// ledgerDir returns the ledger that a flag names, or the default.
func (sys system) ledgerDir(flag string) ledger.Dir {
	if rest, ok := strings.CutPrefix(flag, "~/"); ok && sys.home() != "" { // no shell expands it in --ledger=~/x
		flag = sys.home() + "/" + rest
	}
	return cmp.Or(ledger.Dir(flag), ledger.Default(sys.home()))
}

func (l *ledgerCommand) run(sys system, args []string) error {
	args, err := flagsAnywhere(l.flags, args)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		return usageError("say add or list")
	case args[0] == "add":
		return l.add(sys, args[1:])
	case args[0] != "list":
		return usageError(fmt.Sprintf("unknown action %q: say add or list", args[0]))
	}
	if err := noArguments(args[1:]); err != nil {
		return err
	}
	return listLedger(sys, sys.ledgerDir(l.folder))
}

func (l *ledgerCommand) add(sys system, args []string) error {
	if strings.TrimSpace(l.asked) == "" || strings.TrimSpace(l.confirmed) == "" {
		return usageError("give the user's own words with --asked and --confirmed; if they have not answered yet, ask them first")
	}
	if err := ledger.CheckID(cmp.Or(l.id, "default")); err != nil {
		return usageError(err.Error())
	}
	found, err := l.survey(sys, args)
	if err != nil {
		return err
	}
	record, err := found.Record(l.accepted, l.acceptAll)
	if err != nil {
		fmt.Fprint(sys.stderr, found.Text(), found.Advice())
		return fmt.Errorf("no entry was written: %w", err)
	}
	record.Time, record.Asked, record.Confirmed = sys.now(), l.asked, l.confirmed
	digest := sha256.Sum256(fmt.Append(nil, record.Command, record.Folder, record.Time.UnixNano()))
	id, dir := cmp.Or(l.id, fmt.Sprintf("%s-%x", record.Time.UTC().Format("20060102-150405"), digest[:3])), sys.ledgerDir(l.folder)
	if err := dir.Add(id, record); err != nil {
		return errors.New(word.Show(err.Error()))
	}
	fmt.Fprintf(sys.stdout, "Wrote %s\nManifest: %s\nRerun within %.0f minutes, in the same folder, exactly:\n",
		printable(dir.Path(id)), found.Summary(), tripwire.Lifetime.Minutes())
	for line := range strings.SplitSeq(tripwire.WithToken(record.Command, id), "\n") {
		fmt.Fprintln(sys.stdout, printable(line))
	}
	return nil
}

func listLedger(sys system, dir ledger.Dir) error {
	ids, err := dir.IDs()
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		fmt.Fprintln(sys.stderr, "No entries in", word.Show(string(dir)))
	}
	type row struct {
		written time.Time
		text    string
	}
	var rows []row
	for _, id := range ids {
		e, err := dir.Read(id)
		state, what := "fresh", cmp.Or(e.Command, "(no line has the label Command)")
		switch {
		case err != nil:
			state, what = "unusable", err.Error()
		case tripwire.Fresh(e.Written, sys.now()) == nil:
		case e.Written.After(sys.now()):
			state = "ahead"
		default:
			state = "expired"
		}
		if e.Folder != "" {
			what += "  (in " + e.Folder + ")"
		}
		rows = append(rows, row{e.Written, fmt.Sprintf("%s  %-8s  %s  %s", e.Written.UTC().Format(time.RFC3339), state, word.Show(id), word.Show(what))})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.written.Compare(b.written) })
	for _, r := range rows {
		fmt.Fprintln(sys.stdout, r.text)
	}
	return nil
}
