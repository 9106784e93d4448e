package supervise

import (
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// A floor is one of the six conditions of a run, by its name in events and refusals.
type floor string

const (
	mirrorIsolation     floor = "mirror_isolation"
	confirmationGates   floor = "confirmation_gates"
	plansFirst          floor = "plans_first"
	sshOnly             floor = "ssh_only"
	conventionalCommits floor = "conventional_commits"
	lifelinePipe        floor = "lifeline"
)

// A floorViolation is a setting in the variants file that would weaken a floor.
type floorViolation struct {
	floor floor
	error
}

// A Refusal says which floor stopped a run from starting, or a commit from being made, and why.
type Refusal struct {
	floor floor
	cause error
}

func (r *Refusal) Error() string { return fmt.Sprintf("refused by %s: %v.", r.floor, r.cause) }

func (s Supervisor) refuse(f floor, cause error) error {
	s.record(f, cause, "")
	return &Refusal{f, cause}
}

// record writes a floor's event. As with the hook's receipts, a failure to write changes no verdict.
func (s Supervisor) record(f floor, refused error, lift ruling.Lift) {
	event := receipt.Receipt{Layer: string(ruling.Run), Rule: string(f), Verdict: ruling.Pass.String(), LiftedBy: string(lift)}
	if refused != nil {
		event.Verdict = ruling.Deny.String()
	}
	if err := (receipt.Log{Dir: s.StateDir}).Append(event, s.Now()); err != nil {
		s.say("The event of %s was not recorded: %s.", f, word.Show(err.Error()))
	}
}
