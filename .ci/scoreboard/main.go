// Command scoreboard installs other guards, runs floorcheck on each in a sandbox, and
// writes the public table. Run it with "make scoreboard"; docs/scoreboard.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// options are the command's flags.
type options struct {
	sample, every    int
	data, libc, only string
}

func main() {
	var o options
	flag.IntVar(&o.sample, "sample", 0, "run at most `N` vectors of each claim; 0 runs them all")
	flag.IntVar(&o.every, "every", 1, "replay every `N`th real command")
	flag.StringVar(&o.data, "data", "../shared/data", "the `folder` of real agents' commands")
	flag.StringVar(&o.libc, "libc", "", "a `folder` with a newer glibc, for a guard that needs one")
	flag.StringVar(&o.only, "guard", "", "run floorcheck with the remaining arguments on this guard, and write no table")
	timed := flag.String("time", "", "time this hook `command`; the scoreboard starts itself so inside the sandbox")
	flag.Parse()
	var err error
	switch {
	case *timed != "":
		err = printTiming(*timed)
	case o.sample < 0 || o.every < 1:
		err = errors.New("SAMPLE must be 0 or more, and EVERY 1 or more")
	case (o.only == "") != (flag.NArg() == 0):
		err = errors.New("GUARD and ARGS go together")
	default:
		err = run(o, flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "scoreboard:", err)
		os.Exit(1)
	}
}

func run(o options, args []string) error {
	cache, err := filepath.Abs(filepath.Join(".cache", "scoreboard"))
	if err != nil {
		return err
	}
	if err := prepare(cache, o); err != nil {
		return err
	}
	if o.only != "" {
		return runOne(cache, o, args)
	}
	var scores []score
	for _, g := range guards {
		fmt.Fprintln(os.Stderr, "scoreboard:", g.name)
		b, err := setUp(cache, g, o.libc)
		if err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		s, err := b.measure(o)
		if err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		scores = append(scores, s)
	}
	return publish("published", o, scores)
}

// runOne shows what lies behind a cell of the table.
func runOne(cache string, o options, args []string) error {
	i := slices.IndexFunc(guards, func(g guard) bool { return g.name == o.only })
	if i < 0 {
		return fmt.Errorf("the table has no guard %q", o.only)
	}
	b, err := setUp(cache, guards[i], o.libc)
	if err != nil {
		return err
	}
	if args[0] == "time" {
		t, err := b.time()
		fmt.Println(t)
		return err
	}
	return b.floorcheck(os.Stdout, args...)
}
