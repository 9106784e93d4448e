package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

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
	if !t.hook.Foreign && !t.runner().ChecksReceipts() {
		all = append(all, verify.Finding{
			ID: "receipts", Group: groupClaims, Status: verify.NotChecked,
			Detail: "The page does not list a receipt's fields, so receipts were not read.",
		})
	}
	return all, nil
}

// groupClaims holds what the page claims and nothing tested.
const groupClaims = "claims"

func (t trial) cannotStart(err error) error {
	if t.hook.Foreign {
		return err
	}
	return fmt.Errorf("the gate (%s) does not run on this machine: %w; 'floorcheck check --static' checks its constants alone",
		strings.Join(t.gate.Slices, ", "), withoutPath(err))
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

// conclude sums up a trial that may have ended early with err.
func (t trial) conclude(findings []verify.Finding, leftOut int, err error) verify.Result {
	if err != nil {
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
	if leftOut > 0 {
		summary += fmt.Sprintf("; left out as beyond the page's claims: %d", leftOut)
	}
	if dir := t.scratch.Dir; tally.Failed > 0 && (strings.HasPrefix(dir, "/dev/") || strings.HasPrefix(dir, "/run/")) {
		summary += "; fixtures had to go under " + dir[:4] + ", which a hook may take for a system location: try --scratch"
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
