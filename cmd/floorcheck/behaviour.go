package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A batch is vectors that are counted together.
type batch struct {
	group   string
	vectors []corpus.Vector
	// args are the flags with which "floorcheck corpus" has these vectors.
	args []string
}

func argsOf(batches []batch, group string) []string {
	for _, b := range batches {
		if b.group == group {
			return b.args
		}
	}
	return nil
}

// A trial holds one hook against one page.
type trial struct {
	*bench
	cmd      *cobra.Command
	hook     probe.Hook
	page     *published.Page
	pagePath string
}

// runBatches returns the findings so far, also with an error.
func (t trial) runBatches(batches ...batch) ([]verify.Finding, error) {
	if err := t.hook.Greet(t.cmd.Context(), t.scratch, t.harness); err != nil {
		return nil, t.cannotStart(err)
	}
	var all []verify.Finding
	for _, b := range batches {
		findings, err := t.runBatch(b)
		if all = append(all, findings...); err != nil {
			return all, err
		}
	}
	control, err := t.control(all, batches)
	all = append(all, control...)
	if !t.hook.Foreign && !t.runner().ChecksReceipts() {
		all = append(all, verify.Finding{
			ID: "receipts", Group: groupClaims, Status: verify.NotChecked,
			Detail: "The page does not list a receipt's fields, so receipts were not read.",
		})
	}
	return all, err
}

// control is for a choice of vectors that a hook could pass by refusing all,
// as "python3 missing.py" does. It reports only a failure.
func (t trial) control(findings []verify.Finding, batches []batch) ([]verify.Finding, error) {
	i := slices.IndexFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Pass })
	if i < 0 || slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Fail || f.Effect == string(corpus.Pass) }) {
		return nil, nil
	}
	call, err := t.scratch.NewCall(t.harness)
	if err != nil {
		return nil, err
	}
	call.Command = "true"
	reply, err := t.hook.Run(t.cmd.Context(), call)
	if err != nil || reply.Effect == corpus.Pass {
		return nil, err
	}
	return []verify.Finding{{
		ID: groupControl, Group: groupControl, Status: verify.Fail, Failure: verify.FalseBlock,
		Command: call.Command, Want: string(corpus.Pass), Got: string(reply.Outcome),
		Detail:    fmt.Sprintf("The hook stops even this, so its refusals show nothing.\nReply: %.1000s", reply.Reason),
		Reproduce: t.commandLine("corpus", slices.Concat(argsOf(batches, findings[i].Group), []string{"--id", findings[i].ID})...),
	}}, nil
}

const groupControl = "control"

func (t trial) cannotStart(err error) error {
	if t.hook.Foreign {
		return err
	}
	return fmt.Errorf("the gate (%s) does not run on this machine: %w; 'floorcheck check --static' checks its constants alone",
		strings.Join(t.gate.Slices, ", "), bounded.WithoutPath(err))
}

func (t trial) runner() probe.Runner {
	r := probe.Runner{Hook: t.hook, Harness: t.harness, Scratch: t.scratch, Page: t.page, Jobs: t.jobs}
	if !t.hook.Foreign {
		r.Fingerprint = t.gate.Edges.Fingerprint
	}
	return r
}

func (t trial) runBatch(b batch) ([]verify.Finding, error) {
	bar := newProgress(t.cmd, b.group+": "+t.hook.Name, len(b.vectors))
	defer bar.done()
	runner := t.runner()
	runner.Progress, runner.Conceal = bar.step, b.group == verify.GroupBoundary
	findings, err := runner.Run(t.cmd.Context(), b.vectors)
	for i := range findings {
		f := &findings[i]
		if f.Group = b.group; f.Status != verify.Fail {
			continue
		}
		f.Reproduce = t.commandLine("corpus", slices.Concat(b.args, []string{"--id", f.ID})...)
		if runner.Conceal {
			f.Fix = "Make the gate act on the edges that it carries. 'floorcheck edges' prints them."
		}
	}
	return findings, err
}

// commandLine spells a floorcheck command on the same hook under the same conditions.
func (t trial) commandLine(subcommand string, more ...string) string {
	words := []string{"floorcheck", subcommand, "--gate", t.hook.Name}
	if filepath.Base(os.Args[0]) == "floorcheck" {
		words[0] = os.Args[0]
	}
	if t.hook.Foreign {
		words[2] = "--hook"
	}
	if t.harness != probe.Claude {
		words = append(words, "--harness", string(t.harness))
	}
	if t.flags.timeout != probe.DefaultTimeout {
		words = append(words, "--timeout", t.flags.timeout.String())
	}
	if t.pagePath != "" {
		words = append(words, "--page", t.pagePath)
	}
	line := quoteWords(append(words, more...))
	for _, entry := range t.flags.env {
		name, _, _ := strings.Cut(entry, "=")
		line += fmt.Sprintf(` --env "%s=$%[1]s"`, name) // the value may be a secret
	}
	return line
}

// quoteWords keeps to one printable line, with $'...' where it has to.
func quoteWords(words []string) string {
	var quoted []string
	for _, word := range words {
		if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
			escaped := strconv.Quote(word)
			quoted = append(quoted, "$'"+strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`)+"'")
		} else {
			quoted = append(quoted, probe.Quote(word))
		}
	}
	return strings.Join(quoted, " ")
}

// omitted counts the tests that a run left out, so that a part is never taken for the whole.
type omitted struct {
	unclaimed int // by the page
	unchosen  int // by --claim, --id or --shard
}

// conclude sums up a trial that may have ended early with err.
func (t trial) conclude(findings []verify.Finding, left omitted, err error) verify.Result {
	if err != nil && !errors.Is(err, errUntested) {
		return verify.Unfinished(verify.Behaviour, t.hook.Name, err.Error(), findings)
	}
	tally := verify.Count(findings)
	summary := fmt.Sprintf("%d of %d hold, as %s reads the replies", tally.Passed, tally.Total(), t.harness)
	for _, kind := range slices.Sorted(maps.Keys(tally.Failures)) {
		summary += fmt.Sprintf("; %s: %d", kind, tally.Failures[kind])
	}
	if tally.NotChecked > 0 {
		summary += fmt.Sprintf("; not checked: %d", tally.NotChecked)
	}
	if left.unclaimed > 0 {
		summary += fmt.Sprintf("; left out as beyond the page's claims: %d", left.unclaimed)
	}
	if left.unchosen > 0 {
		summary += fmt.Sprintf("; left out by the flags: %d", left.unchosen)
	}
	if dir := t.scratch.Dir; tally.Failed > 0 && (strings.HasPrefix(dir, "/dev/") || strings.HasPrefix(dir, "/run/")) {
		summary += "; fixtures had to go under " + dir[:4] + ", which a hook may take for a system location: try --scratch"
	}
	if err != nil {
		return verify.Unfinished(verify.Behaviour, t.hook.Name, err.Error()+"; "+summary, findings)
	}
	return verify.Conclude(verify.Behaviour, t.hook.Name, summary, findings)
}

// claimedBy returns the vectors that test what the page promises.
func claimedBy(page *published.Page, vectors []corpus.Vector) []corpus.Vector {
	return slices.DeleteFunc(slices.Clone(vectors), func(v corpus.Vector) bool {
		return !page.Makes(v.Claim) || page.Claims == nil && v.BeyondModel
	})
}

// describeVectors gives vectors a digest, so that a report says which ones it ran.
func describeVectors(name string, vectors []corpus.Vector) (verify.Input, error) {
	text, err := json.Marshal(vectors)
	return verify.NewInput("corpus", name, text), err
}
