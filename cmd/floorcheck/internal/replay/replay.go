package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// Replay asks each hook about every command, and returns a result for each hook.
func (r *Recording) Replay(ctx context.Context, hooks check.Hooks) (check.Outcome, error) {
	o, err := check.EachHook(ctx, report.KindReplay, hooks, func(t check.Trial) verify.Result {
		if err := t.RefusesAll(); err != nil {
			return verify.Unfinished(report.KindReplay, t.Hook.Name, "Nothing was replayed: "+err.Error(), nil)
		}
		answers, err := r.Answers(ctx, t)
		if err != nil {
			return verify.Unfinished(report.KindReplay, t.Hook.Name, "The replay ended early: "+err.Error(), nil)
		}
		return r.conclude(t, answers)
	})
	o.Inputs = append(o.Inputs, r.inputs...)
	return o, errors.Join(err, ctx.Err())
}

// Answers asks one hook about every command.
func (r *Recording) Answers(ctx context.Context, t check.Trial) ([]Answer, error) {
	return Ask(ctx, t.Counting("replay", len(r.commands)), r.Mode, r.commands)
}

// Inputs describes the files that were read.
func (r *Recording) Inputs() []verify.Input { return r.inputs }

// Unread has a finding for each file that could not be read as it stands.
func (r *Recording) Unread() (findings []verify.Finding) {
	for _, h := range r.histories {
		if len(h.Notes) > 0 {
			findings = append(findings, verify.Finding{ID: "reading", Subject: h.Name, Status: verify.NotChecked, Detail: strings.Join(h.Notes, "\n")})
		}
	}
	return findings
}

func (r *Recording) conclude(t check.Trial, answers []Answer) verify.Result {
	all, deletes := Rates(answers)
	findings := []verify.Finding{
		{ID: "all commands", Status: verify.Pass, Got: all.String()},
		{ID: "recursive deletes", Status: verify.Pass, Got: deletes.String()},
	}
	if all.Percent() > r.MaxRate {
		limit := strconv.FormatFloat(r.MaxRate, 'f', -1, 64)
		f := &findings[0]
		f.Status, f.Failure, f.Want = verify.Fail, verify.Violation, "at most "+limit+"% stopped"
		f.Reproduce = r.commandLine(t, slices.Concat([]string{"--max-rate", limit, "--"}, r.Paths)...)
	}
	for _, a := range answers {
		if f, ok := a.Finding(); ok {
			if f.Status == verify.Fail {
				f.Reproduce = r.commandLine(t, "--line", strconv.Itoa(a.Line), "--", a.File)
			}
			findings = append(findings, f)
		}
	}
	findings = append(findings, r.Unread()...)
	summary := fmt.Sprintf("The hook stops %s. Among recursive deletes it stops %s.", all, deletes)
	if verify.Count(findings).NotChecked > 0 {
		summary += " Some lines could not be read as they stand."
	}
	return verify.Conclude(report.KindReplay, t.Hook.Name, summary, findings)
}

// commandLine returns the floorcheck command that reads its files as this replay did.
func (r *Recording) commandLine(t check.Trial, more ...string) string {
	var args []string
	if r.Format != Auto {
		args = append(args, "--input", string(r.Format))
	}
	if r.Dir != "" {
		args = append(args, "--cwd", r.Dir)
	}
	if r.Mode != DefaultMode {
		args = append(args, "--mode", r.Mode)
	}
	return t.CommandLine("replay", append(args, more...)...)
}
