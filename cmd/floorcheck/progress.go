package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
)

// progress keeps one line of standard error up to date, if that is a terminal.
type progress struct {
	terminal *os.File // nil if there is none
	label    string
	total    int

	mu    sync.Mutex
	count int
	drawn time.Time
}

func newProgress(cmd *cobra.Command, label string, total int) *progress {
	p := &progress{label: fmt.Sprintf("%.50s", report.OneLine(label)), total: total}
	if f, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		p.terminal = f
	}
	return p
}

const eraseLine = "\r\x1b[K"

// step counts one item. Any goroutine may call it.
func (p *progress) step() {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count++
	p.show("%d/%d", p.count, p.total)
}

// show puts text after the label. One goroutine at a time may call it.
func (p *progress) show(format string, args ...any) {
	if p.terminal != nil && time.Since(p.drawn) >= 100*time.Millisecond {
		p.drawn = time.Now()
		fmt.Fprintf(p.terminal, "%s%s %s", eraseLine, p.label, fmt.Sprintf(format, args...))
	}
}

// done erases the line.
func (p *progress) done() {
	if p.terminal != nil {
		fmt.Fprint(p.terminal, eraseLine)
	}
}
