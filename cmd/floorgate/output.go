package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// checkedOutput is standard output for every command. It reports the first write that fails, so that no
// command has to check its own, and refuses all later writes.
type checkedOutput struct {
	stdout, stderr io.Writer
	failed         bool
}

func (o *checkedOutput) Write(p []byte) (n int, err error) {
	if o.failed {
		return 0, exitStatus(exitFailure)
	}
	if n, err = o.stdout.Write(p); err != nil {
		o.failed = true
		fmt.Fprintf(o.stderr, "floorgate: the output is incomplete: %v\n", err)
		return n, exitStatus(exitFailure)
	}
	return n, nil
}

func printable(text string) string { return quote.Printable(text) }

// printLine prints one line that may hold a user's text.
func printLine(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, printable(fmt.Sprintf(format, args...)))
}

// printLines is printLine for a message of several lines.
func printLines(out io.Writer, format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		printLine(out, "%s", strings.TrimSuffix(line, "\n"))
	}
}
