// Package supervise starts an agent for unattended work, under six safety conditions. They are called floors,
// and are separate from the hook's floor.
//
// Start reading at admit.go: every run goes through it. It sets up the floors in order, and undoes its work if
// one of them refuses. The hook learns of a run through [TermsAt].
package supervise

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// A Supervisor holds the folders, environment and clock that runs use.
type Supervisor struct {
	StateDir   string
	Workspaces workspace.Store
	Env        []string
	// Helper is the command line that calls floorgate again, as a helper of the lifeline or for [CommitRole].
	Helper []string
	Now    func() time.Time
	Notes  io.Writer
}

// A Request is one run that the operator asks for.
type Request struct {
	Dir       string // the operator's working folder
	Variant   string
	Plan      string // a plan's name; without one, the active plan that was changed last
	Program   []string
	TimeLimit time.Duration // zero for none
	Root      string        // where the agent's system-wide settings are looked for, in place of /

	draft, outline string // with --advise: the file for the plan, and the outline to start from
}

// Run admits a request and runs its program. It returns the program's exit code.
func (s Supervisor) Run(ctx context.Context, req Request) (int, error) {
	r, err := s.admit(ctx, req)
	if err != nil {
		return 0, err
	}
	defer r.release()
	for _, note := range r.notes {
		s.say("%s", note)
	}
	start := r.head()
	r.program.TimeLimit = r.TimeLimit
	code, err := r.line.Run(ctx, r.program)
	if errors.Is(err, lifeline.ErrTimeLimit) {
		s.record(lifelinePipe, err, "")
		s.say("The program was ended at its time limit of %v.", r.TimeLimit)
		code, err = exitTimeLimit, nil
	}
	if r.workspace != nil {
		s.say("%s", describeWorkspace(r.workspace, start))
	} else if r.draft == "" && r.head() == start {
		s.say(noCommit)
	}
	return code, err
}

// Watch runs the lifeline's watcher. It records an event if it had to end a program.
func (s Supervisor) Watch() {
	lifeline.Watch(func() { s.record(lifelinePipe, errors.New("the supervisor died"), "") })
}

func (s Supervisor) say(format string, args ...any) {
	fmt.Fprintf(s.Notes, "floorgate: "+format+"\n", args...)
}

func randomPart() string { return fmt.Sprintf("%06x", rand.N(1<<24)) }
