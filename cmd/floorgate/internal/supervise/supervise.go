// Package supervise starts an agent under six safety floors.
//
// Every start goes through one admission, in admit.go, which checks the floors in order and undoes its
// work if one of them refuses. The hook learns of a run through [TermsAt].
package supervise

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// A Supervisor is what runs need of the machine.
type Supervisor struct {
	StateDir   string
	Workspaces workspace.Store
	Env        []string
	// Helper is the command that plays the lifeline's roles and [CommitRole].
	Helper []string
	// Wired returns why an agent would not call the gate if it started in dir.
	Wired func(agent harness.Name, getenv func(string) string, dir string) error
	Now   func() time.Time
	Notes io.Writer
}

// A Request is one run that the operator asks for.
type Request struct {
	Dir     string // where the operator stands
	Variant string
	Plan    string // a plan's name; without one, the active plan that was changed last
	Program []string

	draft, outline string // the file to which the program is to write a plan, and what it starts from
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
	code, err := r.line.Run(ctx, r.program)
	if r.workspace != nil {
		s.say("%s", whereabouts(r.workspace))
	}
	return code, err
}

// Watch is the lifeline's shim. It leaves an event if it had to end a program.
func (s Supervisor) Watch() {
	lifeline.Watch(func() { s.record(lifelinePipe, errors.New("the supervisor died"), "") })
}

// whereabouts says where a run's work is, and how to take it.
func whereabouts(w *workspace.Workspace) string {
	text := fmt.Sprintf("The work is in %s, on the branch %s.\n", word.Show(w.Tree()), w.Branch())
	if w.Mirror {
		text += fmt.Sprintf("To fetch that branch from its mirror:\n  git fetch --no-tags %s %s:%[2]s\n", word.Show(quote.Word(w.GitDir())), w.Branch())
	} else {
		text += fmt.Sprintf("To take it:\n  git merge %s\n", w.Branch())
	}
	return text + "Once it is merged:\n  floorgate workspaces clean " + w.ID
}

func (s Supervisor) say(format string, args ...any) {
	fmt.Fprintf(s.Notes, "floorgate: "+format+"\n", args...)
}

func randomPart() string { return fmt.Sprintf("%06x", rand.N(1<<24)) }

// A floor is named as its events name it.
type floor string

const (
	mirrorIsolation     floor = "mirror_isolation"
	confirmationGates   floor = "confirmation_gates"
	plansFirst          floor = "plans_first"
	sshOnly             floor = "ssh_only"
	conventionalCommits floor = "conventional_commits"
	lifelinePipe        floor = "lifeline"
)

// A breach is a mistake in a file that goes against a floor.
type breach struct {
	floor floor
	error
}

// A Refusal is a floor's answer that a run may not start, or a commit not be made.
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

// The variables that tell the program its task.
const (
	promptVariable     = "FLOORGATE_PROMPT"
	promptFileVariable = "FLOORGATE_PROMPT_FILE"
	draftVariable      = "FLOORGATE_PLAN"
	// promptArgument is replaced where it is a whole argument, and so never inside a shell's script.
	promptArgument = "{prompt}"
)

// brief gives the program the rules and the plan as text.
func (r *run) brief() error {
	text := "You are working unattended, in a supervised run.\n\n" + commitRule + ". Other messages are rejected. Never skip git's hooks.\n"
	if r.workspace != nil {
		text += "\nWork only in " + r.workspace.Tree() + ", and commit to the branch " + r.workspace.Branch() + ".\n"
	}
	r.program.Env = with(r.program.Env, draftVariable)
	if r.draft != "" {
		text += "\nWrite a plan in Markdown to the file " + r.draft + ", and change nothing else. " +
			"Start from this outline, and replace its steps with specific ones.\n\n" + r.outline
		r.program.Env = with(r.program.Env, draftVariable+"="+r.draft)
		if err := os.MkdirAll(filepath.Dir(r.draft), 0o777); err != nil {
			return err
		}
	} else if r.plan.Active {
		text += "\nFollow this plan, and do nothing outside it.\n\n" + r.plan.body + "\n"
	}
	file := filepath.Join(r.folder, "prompt.md")
	r.program.Env = with(r.program.Env, promptVariable+"="+text, promptFileVariable+"="+file)
	r.program.Args = slices.Clone(r.Program)
	for i, arg := range r.Program {
		if arg == promptArgument {
			r.program.Args[i] = text
		}
	}
	return os.WriteFile(file, []byte(text), 0o600)
}
