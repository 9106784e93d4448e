// Package diff says what changed between two releases of a gate, and whether any of it loosens the floor.
//
// It compares their edges by value (edges.go, direction.go), then puts the same commands to both (run.go) and
// compares the answers (verdicts.go). It holds neither gate to a page.
package diff

import (
	"context"
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// A Side is one of the two releases.
type Side struct {
	Input verify.Input
	// Edges is nil for a hook that carries none.
	Edges *verify.Edges
	// Hook holds the one hook that is run. It is nil for an edges document.
	Hook *check.Hooks
}

// A Config says what is compared, and what the report may show.
type Config struct {
	Old, New Side
	// Static keeps the gates from being run.
	Static bool
	// Vectors is a file or folder of further vectors, and Claims keeps only the tests of these claims or topics.
	Vectors string
	Claims  []string
	// History holds recorded commands, or is nil.
	History *replay.Recording
	// NoValues keeps edges and commands out of the report, which then has keys and counts.
	NoValues bool
	// PageEdited says that the same change edits the page, so that a loosening is shown and fails nothing.
	PageEdited bool
}

// Compare returns a result for the edges, one for the verdicts, and one for the history if there is one.
func Compare(ctx context.Context, c Config) (o check.Outcome, err error) {
	answers, read, err := c.answers(ctx)
	if err != nil {
		return o, err
	}
	edges, err := c.compareEdges(answers[0].Status != verify.NotChecked)
	return check.Outcome{Inputs: read, Results: append([]verify.Result{edges}, answers...)}, err
}

// A direction is the way in which a change moves the boundary.
type direction string

const (
	loosens  direction = "loosens"
	tightens direction = "tightens"
	stays    direction = "moves nothing"
	unknown  direction = "direction not known"
)

// moves counts changes by their direction.
type moves map[direction]int

// finding gives some changes the status of the worst among them.
func (c Config) finding(id string, m moves, detail []string) verify.Finding {
	f := verify.Finding{ID: id, Status: verify.Pass, Warning: true, Detail: strings.Join(detail, "\n")}
	switch {
	case m[loosens] > 0:
		f.Status, f.Failure, f.Warning, f.Known = verify.Fail, verify.Loosened, false, c.PageEdited
	case m[unknown] > 0:
		f.Status, f.Warning = verify.NotChecked, false
	}
	return f
}

// Closing says in plain sentences what a comparison showed, and what it left out.
func Closing(results []verify.Result) string {
	var loosened, sentences []string
	admitted := false
	for _, r := range results {
		if tally := verify.Count(r.Findings); tally.Failed+tally.Known > 0 {
			loosened, admitted = append(loosened, string(r.Kind)), tally.Known > 0
		}
		if r.Status == verify.NotChecked || r.Incomplete {
			sentences = append(sentences, r.Summary)
		}
	}
	opening := "Nothing that was compared has loosened."
	switch {
	case admitted:
		opening = fmt.Sprintf("The gate has loosened (%s), and the page was edited with it: check that the page says so.", strings.Join(loosened, ", "))
	case loosened != nil:
		opening = fmt.Sprintf("The gate has loosened (%s).", strings.Join(loosened, ", "))
	case verify.ExitCode(results) != verify.ExitHolds:
		opening = "Whether the gate has loosened could not be settled."
	}
	return strings.Join(append([]string{opening}, sentences...), " ")
}

// notRun gives the results that need a run one and the same answer.
func (c Config) notRun(verdicts verify.Result) []verify.Result {
	if c.History == nil {
		return []verify.Result{verdicts}
	}
	history := verdicts
	history.Kind = report.KindHistory
	return []verify.Result{verdicts, history}
}
