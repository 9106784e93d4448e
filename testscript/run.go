package testscript

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// execLimit bounds the programs that a script starts with the standard exec.
const execLimit = 2 * time.Minute

// Run holds the runner's hook to each contract, in parallel and each in a home
// of its own. It returns a finding for each claim that a contract cites, in order.
// Its id is the contract's name, and for a second claim also a slash and that claim.
//
// A contract is not checked if it needs a missing program, does not apply to the
// runner's harness, or is [Contract.Own] while the runner checks no receipts. Run
// does not select contracts by the runner's page. The error is for a run that
// could not be finished, and comes with the findings so far.
func Run(ctx context.Context, runner probe.Runner, contracts []Contract) ([]verify.Finding, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	outcomes := make([]verify.Finding, len(contracts))
	slots := make(chan struct{}, cmp.Or(max(runner.Jobs, 0), probe.DefaultJobs()))
	var running sync.WaitGroup
	for i, c := range contracts {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			var err error
			if outcomes[i], err = c.run(ctx, runner); err != nil {
				outcomes[i] = notChecked("The run ended before this contract did.")
				stop(err)
			}
			if runner.Progress != nil {
				runner.Progress()
			}
		})
	}
	running.Wait()
	var findings []verify.Finding
	for i, c := range contracts {
		findings = append(findings, c.findings(outcomes[i])...)
	}
	return findings, context.Cause(ctx)
}

func notChecked(why string) verify.Finding {
	return verify.Finding{Status: verify.NotChecked, Detail: why}
}

func (c Contract) findings(f verify.Finding) []verify.Finding {
	f.Group = verify.GroupContracts
	var findings []verify.Finding
	for i, claim := range c.Claims {
		f.ID, f.Claim = c.Name, claim
		if i > 0 {
			f.ID += "/" + claim
		}
		findings = append(findings, f)
	}
	return findings
}

// obstacle says why the contract cannot be put to the runner's hook, if it cannot.
func (c Contract) obstacle(runner probe.Runner) string {
	switch {
	case c.Own && runner.Hook.Foreign:
		return "It needs floorgate's own files, flags or wording."
	case c.Own && !runner.ChecksReceipts():
		return "It needs floorgate's own files, flags or wording, which a page promises by listing receipts.fields."
	case len(c.harnesses) > 0 && !slices.Contains(c.harnesses, runner.Harness):
		return fmt.Sprintf("It cannot be tested with the calls that %s makes.", runner.Harness)
	}
	for _, program := range c.needs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Sprintf("It needs %s, which is not on PATH.", program)
		}
	}
	return ""
}

func (c Contract) run(ctx context.Context, runner probe.Runner) (verify.Finding, error) {
	if why := c.obstacle(runner); why != "" || ctx.Err() != nil {
		return notChecked(why), ctx.Err()
	}
	dir, err := os.MkdirTemp(runner.Scratch.Dir, "contract-") // the scratch folder's owner removes it
	if err != nil {
		return verify.Finding{}, err
	}
	file := filepath.Join(dir, "script.txtar")
	if err := os.WriteFile(file, []byte(c.text), 0o600); err != nil {
		return verify.Finding{}, err
	}
	s := &script{ctx: ctx, runner: runner, variables: variablesOf(c.text)}
	var t tester
	t.Run("", func(t testscript.T) {
		testscript.RunT(t, testscript.Params{
			Files: []string{file}, WorkdirRoot: dir, Setup: s.setup, Cmds: s.commands(), Condition: s.condition,
			RequireExplicitExec: true, RequireUniqueNames: true, Deadline: time.Now().Add(execLimit),
		})
	})
	if err := cmp.Or(ctx.Err(), s.err); err != nil {
		return verify.Finding{}, err
	}
	log := lastStep(strings.ReplaceAll(t.log.String(), file, c.Name+".txtar"))
	switch t.status {
	case verify.Fail:
		f := s.fault
		f.Status, f.Failure, f.Detail = verify.Fail, cmp.Or(f.Failure, verify.Violation), c.About+"\n"+log
		return f, runner.Scratch.CheckSpace()
	case verify.NotChecked:
		return notChecked(t.skipReason), nil
	}
	if s.calls == 0 {
		return notChecked("It ran nothing on this system."), nil
	}
	return verify.Finding{Status: verify.Pass}, nil
}

var (
	callLine = regexp.MustCompile(`(?m)^> (\[.*\] )?(hook|run|exec) `)
	// logNoise is what differs from run to run: the scratch path, and comments with their timings.
	logNoise = regexp.MustCompile(`(?m)^\n|^WORK=.*\n|^#.* \(\d+\.\d+s\)\n`)
)

// lastStep cuts a script's log down to the last call and what followed it.
func lastStep(log string) string {
	if calls := callLine.FindAllStringIndex(log, -1); len(calls) > 0 {
		log = log[calls[len(calls)-1][0]:]
	}
	log = strings.TrimSpace(logNoise.ReplaceAllString(log, ""))
	const keep = 1000
	if len(log) > 2*keep {
		log = strings.ToValidUTF8(log[:keep]+"\n[...]\n"+log[len(log)-keep:], "")
	}
	return log
}
