package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/manifest"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var enumerateVerb = command{
	name:  "enumerate",
	usage: "[flags] COMMAND",
	summary: "List what a delete can reach, without running it.\nQuote the command as one argument, or give - to read it from standard input.\n" +
		"It exits 1 at a hard stop: a link that leaves the target, or a part that cannot be read or resolved.",
	example: "floorgate enumerate 'rm -rf build'\nfloorgate enumerate --powershell 'Remove-Item -Recurse build'",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var s surveyFlags
		s.declare(flags)
		return func(sys system, args []string) error {
			args, err := flagsAnywhere(flags, args)
			if err != nil {
				return err
			}
			found, err := s.survey(sys, args)
			if err != nil {
				return err
			}
			fmt.Fprint(sys.stdout, found.Text())
			if len(found.Stops) > 0 {
				fmt.Fprint(sys.stdout, found.Advice())
				return exitStatus(exitFailure)
			}
			return nil
		}
	},
}

// surveyFlags say where and by which shell a command would be run.
type surveyFlags struct {
	dir        string
	powerShell bool
}

func (s *surveyFlags) declare(flags *flag.FlagSet) {
	flags.StringVar(&s.dir, "dir", ".", "the `FOLDER` in which the command would run")
	flags.BoolVar(&s.powerShell, "powershell", false, "the command is for a PowerShell tool")
}

func (s surveyFlags) survey(sys system, args []string) (manifest.Survey, error) {
	text, err := commandArgument(sys, args)
	if err != nil {
		return manifest.Survey{}, err
	}
	cwd, err := sys.getwd()
	if err != nil {
		return manifest.Survey{}, err
	}
	req := harness.Request{Tool: harness.Shell, Command: text, Dir: absolute(cwd, s.dir)}
	if info, err := os.Stat(req.Dir); err != nil || !info.IsDir() {
		return manifest.Survey{}, fmt.Errorf("%s is no folder", word.Show(req.Dir))
	}
	if s.powerShell {
		req.Tool = harness.PowerShell
	}
	progress, done := counter(sys.stderr, sys.now)
	defer done()
	return manifest.Take(sys.gate(gateconfig.Layers{FloorOnly: true}).Read(req), progress)
}

// counter shows progress: in place on a terminal, and elsewhere as a line every few seconds, for an agent
// that waits on it.
func counter(w io.Writer, now func() time.Time) (progress func(enumerate.Tally), done func()) {
	every, end, shown := 2*time.Second, "\n", false
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		every, end = 200*time.Millisecond, "\r"
	}
	last := now()
	progress = func(t enumerate.Tally) {
		if now().Sub(last) >= every {
			last, shown = now(), true
			fmt.Fprintf(w, "floorgate: %d entries so far%s", t.Entries(), end)
		}
	}
	return progress, func() {
		if shown && end == "\r" {
			fmt.Fprintf(w, "%50s\r", "")
		}
	}
}
