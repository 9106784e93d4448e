package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newCheckCommand) }

// checkFlags are the flags of "floorcheck check".
type checkFlags struct {
	source   sourceFlags
	run      runFlags
	hook     commandFlag
	static   bool
	signer   *trustFlags
	checkout pathFlag
}

func newCheckCommand() *cobra.Command {
	c := &checkFlags{}
	cmd := &cobra.Command{
		Use:   "check [--gate FILE | --edges FILE] [--hook COMMAND] [--page FILE] [--static]",
		Short: "Check a gate against its claims page",
		Long: `Check that a gate carries the constants that its claims page vouches for,
and that it acts on them: at each limit and safe root, over the corpus, and under
the hook contracts. A binary is read once, and those bytes are what is hashed,
inspected and run. A script is read without being run, and --hook says how to start
it. For a page of claims alone, --hook is enough.

The report has five results: origin, constants, behaviour, installation and
rebuild. One that was not asked for is "not checked", which is never success.

Name a signer, as for "floorcheck verify", to check origin. It comes first: a
binary whose origin fails, or cannot be checked, is never run.

With --static nothing is run. Use it on a gate that you do not trust.
With --attestation as well, a signed statement of a whole check stands in for the run.`,
		Example: `  floorcheck check --gate bin/floorgate
  floorcheck check --static --gate floorgate-darwin-arm64 --page floor-claims.json
  floorcheck check --gate guard.py --hook 'python3 guard.py' --page claims.json
  floorcheck check --gate bin/floorgate --output report.html
  floorcheck check --gate floorgate --key cosign.pub --insecure-ignore-tlog --rebuild ./source`,
		Args: noArguments,
	}
	c.source.add(cmd)
	c.run.add(cmd)
	c.run.addSample(cmd)
	cmd.Flags().Var(&c.run.page, "page", "the claims page (default: the one built in)")
	cmd.Flags().Var(&c.hook, "hook", startUsage)
	cmd.Flags().BoolVar(&c.static, "static", false, "run nothing; inside a checkout the default source is then its edges.json")
	cmd.Flags().Var(&c.checkout, "rebuild", "build the gate from the source in this `folder`, and compare the bytes")
	c.signer = addTrustFlags(cmd)
	c.signer.addAttestationFlag(cmd)
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := c.config(cmd)
		if err != nil {
			return err
		}
		outcome, err := check.Run(cmd.Context(), config)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}

func (c *checkFlags) config(cmd *cobra.Command) (config check.Config, err error) {
	if c.checkout != "" && c.source.edges != "" {
		return config, errors.New("--rebuild needs a binary; name one with --gate in place of --edges")
	}
	if len(c.signer.Attestations) > 0 && (!c.static || c.source.edges != "" || c.hook != "") {
		return config, errors.New("--attestation stands in for running a gate, so it needs --static, and a gate in place of --edges or --hook")
	}
	config = check.Config{Hook: string(c.hook), Static: c.static, Source: string(c.checkout)}
	if config.Options, err = c.run.options(cmd); err != nil {
		return config, err
	}
	trust, trustInputs, err := c.signer.load()
	if err != nil {
		return config, err
	}
	if c.hook != "" && c.source == (sourceFlags{}) {
		if trust.Asked() {
			return config, errors.New("a signature is about a file; name it with --gate")
		}
		return config, nil
	}
	subject, err := c.source.load(c.static && !trust.Asked() && c.checkout == "")
	subject.setAsSubject(&config)
	page := origin.File{Path: config.PageFile.Name, Bytes: config.PageFile.Bytes}
	config.Origin = func(ctx context.Context) (verify.Result, []verify.Input) {
		result, evidence := trust.Check(ctx, subject.signed(), &page)
		return result, append(trustInputs, evidence...)
	}
	if trust.Attested() {
		config.Attested = func(ctx context.Context) (verify.Result, []verify.Input) {
			return trust.Behaviour(ctx, subject.signed(), page)
		}
	}
	return config, err
}
