package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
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
	signer   *trustFlags
	checkout pathFlag

	cmd *cobra.Command
	// subject is the gate binary or the edges document.
	subject  file
	pageFile file
	page     *published.Page
	trust    origin.Trust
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

Name a signer, as for "floorcheck verify", to check origin. It comes first: a
binary whose origin fails, or cannot be checked, is never run.

With --static or --edges nothing is run. Use --static on a binary that you do not trust.`,
		Example: `  floorcheck check --gate bin/floorgate
  floorcheck check --static --gate floorgate-darwin-arm64 --page floor-claims.json
  floorcheck check --gate bin/floorgate --output report.html
  floorcheck check --gate floorgate --key cosign.pub --insecure-ignore-tlog --rebuild ./source`,
		Args: noArguments,
	}
	c.source.add(c.cmd)
	c.run.add(c.cmd)
	c.cmd.Flags().Var(&c.pagePath, "page", "the claims page (default: the one built in)")
	c.cmd.Flags().BoolVar(&c.static, "static", false, "run nothing; inside a checkout the default source is then its edges.json")
	c.cmd.Flags().Var(&c.checkout, "rebuild", "build the gate from the source in this `folder`, and compare the bytes")
	c.signer = addTrustFlags(c.cmd)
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
	if c.checkout != "" && c.source.edges != "" {
		return errors.New("--rebuild needs a binary; name one with --gate in place of --edges")
	}
	var trustInputs []verify.Input
	if c.trust, trustInputs, err = c.signer.load(); err != nil {
		return err
	}
	c.subject, err = c.source.load(c.static && !c.trust.Asked() && c.checkout == "")
	c.inputs = append([]verify.Input{c.subject.Input, c.pageFile.Input}, trustInputs...)
	return err
}

// results answers the five questions. Origin comes first, because it decides
// whether the binary may be run.
func (c *check) results() ([]verify.Result, error) {
	signed := c.origin()
	var constants verify.Result
	gate, err := c.subject.constants()
	switch {
	case err == nil:
		constants = c.constants(gate)
	case signed.Status == verify.Fail: // the damage must not hide that verdict
		constants = verify.Unfinished(verify.Constants, c.subject.Name, err.Error(), nil)
	default:
		return nil, err
	}
	results := []verify.Result{
		signed,
		constants,
		c.behaviour(gate, signed),
		verify.Skipped(verify.Installation, c.subject.Name, "check does not read any agent's settings"),
		c.rebuild(),
	}
	return results, c.cmd.Context().Err()
}

func (c *check) constants(gate *verify.Gate) verify.Result {
	if c.subject.Role == roleEdges {
		return verify.CompareEdges(c.subject.Name, c.page, gate.Edges)
	}
	return verify.Compare(c.subject.Name, c.page, gate)
}

func (c *check) behaviour(gate *verify.Gate, signed verify.Result) verify.Result {
	name := c.subject.Name
	switch {
	case c.subject.Role == roleEdges:
		return verify.Skipped(verify.Behaviour, name, "an edges document cannot be run; name a binary with --gate")
	case c.static:
		return verify.Skipped(verify.Behaviour, name, "--static runs nothing")
	case !origin.MayRun(signed):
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
func (c *check) exercise(t trial) (findings []verify.Finding, left omitted, err error) {
	probes, err := probe.Boundary(t.gate.Edges)
	if err != nil {
		return nil, left, err
	}
	written, err := corpus.Load()
	if err != nil {
		return nil, left, err
	}
	input, err := describeVectors(builtIn, written)
	if err != nil {
		return nil, left, err
	}
	c.inputs = append(c.inputs, input)
	claimed := claimedBy(c.page, written)
	findings, err = t.runBatches(batch{group: verify.GroupBoundary, vectors: probes}, batch{group: verify.GroupCorpus, vectors: claimed})
	if err != nil {
		return findings, left, err
	}
	set, err := contractsOn(c.page)
	if err != nil {
		return findings, left, err
	}
	c.inputs = append(c.inputs, set.input)
	held, err := t.runContracts(set.contracts)
	if findings = append(findings, held...); err == nil {
		findings, err = withHoles(findings, suite{written, set.all}.holes(c.page, findings))
	}
	return findings, omitted{unclaimed: len(written) - len(claimed) + len(set.all) - len(set.contracts)}, err
}
