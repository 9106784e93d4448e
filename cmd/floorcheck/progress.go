package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
)

// progress keeps one line of standard error up to date, if that is a terminal.
// One goroutine at a time may use it. A report or an error erases the line.
type progress struct {
	terminal *os.File // nil if there is none
	drawn    time.Time
}

func progressOf(cmd *cobra.Command) *progress {
	if f, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progress{terminal: f}
	}
	return &progress{}
}

const eraseLine = "\r\x1b[K"

func (p *progress) count(task string, done, total int) {
	p.show(task, fmt.Sprintf("%d/%d", done, total))
}

func (p *progress) show(task, state string) {
	if p.terminal != nil && time.Since(p.drawn) >= 100*time.Millisecond {
		p.drawn = time.Now()
		fmt.Fprintf(p.terminal, "%s%.50s %s", eraseLine, report.OneLine(task), state)
	}
}

func (p *progress) erase() {
	if p.terminal != nil {
		fmt.Fprint(p.terminal, eraseLine)
	}
}
