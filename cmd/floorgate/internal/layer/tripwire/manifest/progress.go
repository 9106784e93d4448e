package manifest

import (
	"fmt"
	"io"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
)

// Progress shows how far a long enumeration has come. On a terminal it rewrites one line. Elsewhere it adds
// a line every few seconds, for an agent that waits on it.
type Progress struct {
	Out      io.Writer
	Terminal bool
	Now      func() time.Time
}

// start returns the function that takes each new count, and the one that clears the terminal's line.
func (p Progress) start() (update func(enumerate.Tally), stop func()) {
	interval, lineEnd := 2*time.Second, "\n"
	if p.Terminal {
		interval, lineEnd = 200*time.Millisecond, "\r"
	}
	last, shown := p.Now(), false
	update = func(t enumerate.Tally) {
		if p.Now().Sub(last) >= interval {
			last, shown = p.Now(), true
			fmt.Fprintf(p.Out, "floorgate: %d entries so far%s", t.Entries(), lineEnd)
		}
	}
	return update, func() {
		if shown && p.Terminal {
			fmt.Fprintf(p.Out, "%50s\r", "")
		}
	}
}
