package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/manifest"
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
		flags.StringVar(&l.consent.Asked, "asked", "", "the `WORDS` in which the user asked for the deletion")
		flags.StringVar(&l.consent.Confirmed, "confirmed", "", "the `WORDS` in which the user agreed, having seen the manifest")
		flags.StringVar(&l.id, "id", "", "the entry's `ID` (default: the time and a short digest)")
		flags.StringVar(&l.consent.AcceptedDigest, "accept-all", "", "the user agreed to the whole list of hard stops that has this `DIGEST`")
		flags.Func("accept", "the user agreed to the hard stop at `PATH`; repeatable", func(path string) error {
			l.consent.Accepted = append(l.consent.Accepted, path)
			return nil
		})
		return l.run
	},
}

type ledgerCommand struct {
	manifestFlags
	flags      *flag.FlagSet
	folder, id string
	consent    manifest.Consent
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
	return listLedger(sys, ledger.Find(l.folder, sys.home()))
}

func (l *ledgerCommand) add(sys system, args []string) error {
	if strings.TrimSpace(l.consent.Asked) == "" || strings.TrimSpace(l.consent.Confirmed) == "" {
		return usageError("give the user's own words with --asked and --confirmed; if they have not answered yet, ask them first")
	}
	if err := ledger.CheckID(cmp.Or(l.id, "default")); err != nil {
		return usageError(err.Error())
	}
	found, err := l.manifest(sys, args)
	if err != nil {
		return err
	}
	record, err := found.Record(l.consent, sys.now())
	if err != nil {
		if fmt.Fprint(sys.stderr, found.Text()); len(found.Stops) > 0 {
			fmt.Fprint(sys.stderr, found.Advice())
		}
		return fmt.Errorf("no entry was written: %w", err)
	}
	id, dir := cmp.Or(l.id, record.DefaultID()), ledger.Find(l.folder, sys.home())
	if err := dir.Add(id, record); err != nil {
		return errors.New(printable(err.Error()))
	}
	printLine(sys.stdout, "Wrote %s", dir.Path(id))
	fmt.Fprint(sys.stdout, found.Rerun(id))
	return nil
}

func listLedger(sys system, dir ledger.Dir) error {
	lines, err := dir.List(sys.now(), tripwire.Fresh)
	for _, line := range lines {
		fmt.Fprintln(sys.stdout, line)
	}
	if len(lines) == 0 && err == nil {
		printLine(sys.stderr, "No entries in %s", dir)
	}
	return err
}
