package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func init() { register(newCheckCommand) }

// A check is one run of "floorcheck check".
type check struct {
	source   sourceFlags
	run      runFlags
	pagePath pathFlag
	static   bool

	cmd *cobra.Command
	// subject is the gate binary or the edges document.
	subject  file
	pageFile file
	page     *published.Page
	inputs   []verify.Input
}

func newCheckCommand() *cobra.Command {
	c := &check{}
	c.cmd = &cobra.Command{
		Use:   "check [--gate BIN | --edges FILE] [--page FILE] [--static]",
		Short: "Check a gate against its claims page",
		Long: `Check that a gate binary carries the constants that its claims page vouches for,
and that it acts on them: at each limit and safe root, over the corpus, and under
the hook contracts. The binary is read once, and those bytes are what is hashed,
inspected and run.

The report has five results: origin, constants, behaviour, installation and
rebuild. One that was not asked for is "not checked", which is never success.

With --static or --edges nothing is run. Use --static on a binary that you do not trust.`,
		Example: `  floorcheck check --gate bin/floorgate
  floorcheck check --static --gate floorgate-darwin-arm64 --page floor-claims.json
  floorcheck check --gate bin/floorgate --output report.html`,
		Args: noArguments,
	}
	c.source.add(c.cmd)
	c.run.add(c.cmd)
	c.cmd.Flags().Var(&c.pagePath, "page", "the claims page (default: the one built in)")
	c.cmd.Flags().BoolVar(&c.static, "static", false, "run nothing; inside a checkout the default source is then its edges.json")
	out := addOutputFlags(c.cmd)
	c.cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := c.load(); err != nil {
			return err
		}
		results, err := c.results()
		if err != nil {
			return err
		}
		return out.report(cmd, c.inputs, results)
	}
	return c.cmd
}

func (c *check) load() (err error) {
	if err = c.run.check(); err != nil {
		return err
	}
	if c.page, c.pageFile, err = loadPage(string(c.pagePath)); err != nil {
		return err
	}
	c.subject, err = c.source.load(c.static)
	c.inputs = []verify.Input{c.subject.Input, c.pageFile.Input}
	return err
}

// results answers the five questions. Origin comes first, because it decides
// whether the binary may be run.
func (c *check) results() ([]verify.Result, error) {
	origin := c.origin()
	gate, err := c.subject.constants()
	if err != nil {
		return nil, err
	}
	results := []verify.Result{
		origin,
		c.constants(gate),
		c.behaviour(gate, origin),
		verify.Skipped(verify.Installation, c.subject.Name, "check does not read any agent's settings"),
		c.rebuild(),
	}
	return results, c.cmd.Context().Err()
}

func (c *check) origin() verify.Result {
	return verify.Skipped(verify.Origin, c.subject.Name, "no signer was named")
}

func (c *check) rebuild() verify.Result {
	return verify.Skipped(verify.Rebuild, c.subject.Name, "no source was given")
}

func (c *check) constants(gate *verify.Gate) verify.Result {
	if c.subject.Role == roleEdges {
		return verify.CompareEdges(c.subject.Name, c.page, gate.Edges)
	}
	return verify.Compare(c.subject.Name, c.page, gate)
}

func (c *check) behaviour(gate *verify.Gate, origin verify.Result) verify.Result {
	name := c.subject.Name
	switch {
	case c.subject.Role == roleEdges:
		return verify.Skipped(verify.Behaviour, name, "an edges document cannot be run; name a binary with --gate")
	case c.static:
		return verify.Skipped(verify.Behaviour, name, "--static runs nothing")
	case origin.Status == verify.Fail || origin.Incomplete:
		return verify.Unfinished(verify.Behaviour, name, "a binary whose origin is in doubt is never run", nil)
	}
	b, err := c.run.openBench(&c.subject, gate, nil)
	if err != nil {
		return verify.Unfinished(verify.Behaviour, name, err.Error(), nil)
	}
	defer b.close()
	t := trial{bench: b, cmd: c.cmd, hook: b.hooks[0], page: c.page, pagePath: string(c.pagePath)}
	return t.conclude(c.exercise(t))
}

// exercise runs everything that tests the page's claims, and counts the vectors
// that test others.
func (c *check) exercise(t trial) (findings []verify.Finding, leftOut int, err error) {
	probes, err := probe.Boundary(t.gate.Edges)
	if err != nil {
		return nil, 0, err
	}
	written, err := corpus.Load()
	if err != nil {
		return nil, 0, err
	}
	input, err := describeVectors(builtIn, written)
	if err != nil {
		return nil, 0, err
	}
	c.inputs = append(c.inputs, input)
	claimed := claimedBy(c.page, written)
	findings, err = t.runBatches(batch{group: verify.GroupBoundary, vectors: probes}, batch{group: verify.GroupCorpus, vectors: claimed})
	if err != nil {
		return findings, 0, err
	}
	return append(findings, untested(c.page, findings)...), len(written) - len(claimed), nil
}

// untested lists the page's claims that no finding speaks of.
func untested(page *published.Page, findings []verify.Finding) []verify.Finding {
	var gaps []verify.Finding
	for _, id := range page.ClaimIDs() {
		if !slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Claim == id }) {
			gaps = append(gaps, verify.Finding{
				ID: id, Group: groupClaims, Claim: id, Status: verify.NotChecked,
				Detail: fmt.Sprintf("floorcheck %s has no vector or contract for this claim.", toolVersion()),
			})
		}
	}
	return gaps
}
