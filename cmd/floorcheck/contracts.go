package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newContractsCommand) }

// A contractsRun is one run of "floorcheck contracts".
type contractsRun struct {
	hooks       hookFlags
	pagePath    pathFlag
	ids, claims []string
	print       bool
}

func newContractsCommand() *cobra.Command {
	c := &contractsRun{}
	cmd := &cobra.Command{
		Use:   "contracts [--gate BIN | --hook COMMAND]",
		Short: "Hold a hook to the protocol: replies, bad input, modes and receipts",
		Long: `Run the hook contracts. Each is a short script that asserts exact exit codes and
streams, in a scratch home of its own. A command under test is data: it is never
executed.

A contract that needs floorgate's own files, flags or wording is "not checked" on
a --hook, and so is one that the chosen --harness cannot express.`,
		Example: `  floorcheck contracts --gate bin/floorgate
  floorcheck contracts --hook 'python3 guard.py' --harness codex
  floorcheck contracts --print --id payload-exact-keys`,
		Args: noArguments,
	}
	c.hooks.add(cmd)
	cmd.Flags().Var(&c.pagePath, "page", "run only what this claims page promises")
	cmd.Flags().StringArrayVar(&c.ids, "id", nil, "run only the contract with this `name`")
	cmd.Flags().StringArrayVar(&c.claims, "claim", nil, "run only the claim with this `id`, or all under a first segment such as receipts")
	cmd.Flags().BoolVar(&c.print, "print", false, "print the chosen scripts, and run nothing")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return c.run(cmd, out) }
	return cmd
}

func (c *contractsRun) run(cmd *cobra.Command, out *output) error {
	page, pageFile, err := loadPage(string(c.pagePath))
	if err != nil {
		return err
	}
	set, err := contractsOn(page)
	if err != nil {
		return err
	}
	left := omitted{unclaimed: len(set.all) - len(set.contracts)}
	if set.contracts, err = c.choose(set.contracts); err != nil {
		return err
	}
	left.unchosen = len(set.all) - left.unclaimed - len(set.contracts)
	if c.print {
		_, err := io.WriteString(cmd.OutOrStdout(), scriptsOf(set.contracts))
		return err
	}
	b, err := c.hooks.open()
	if err != nil {
		return err
	}
	defer b.close()
	var results []verify.Result
	for _, hook := range b.hooks {
		t := trial{bench: b, cmd: cmd, hook: hook, page: page, pagePath: string(c.pagePath)}
		findings, err := t.runContracts(set.contracts)
		results = append(results, t.conclude(findings, left, err))
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	return out.report(cmd, slices.Concat(b.inputs, []verify.Input{pageFile.Input, set.input}), results)
}

func (c *contractsRun) choose(contracts []testscript.Contract) ([]testscript.Contract, error) {
	named := func(k testscript.Contract, id string) bool { return k.Name == id }
	cites := func(k testscript.Contract, claim string) bool {
		return slices.ContainsFunc(k.Claims, func(id string) bool { return strings.HasPrefix(id+".", claim+".") })
	}
	contracts, err := keepContracts(contracts, "--claim", c.claims, cites)
	if err == nil {
		contracts, err = keepContracts(contracts, "--id", c.ids, named)
	}
	if err == nil && len(contracts) == 0 {
		err = errors.New("no contract tests a claim of this page")
	}
	return contracts, err
}

// keepContracts keeps the contracts that match one of a flag's values, each of which must match some.
func keepContracts(contracts []testscript.Contract, flag string, values []string, matches func(testscript.Contract, string) bool) ([]testscript.Contract, error) {
	for _, value := range values {
		if !slices.ContainsFunc(contracts, func(k testscript.Contract) bool { return matches(k, value) }) {
			return nil, fmt.Errorf("no contract matches %s %q\n'floorcheck contracts --print' shows them all", flag, value)
		}
	}
	return slices.DeleteFunc(contracts, func(k testscript.Contract) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return matches(k, value) })
	}), nil
}

// A contractSet is the built-in contracts that test what a page promises.
type contractSet struct {
	contracts []testscript.Contract
	all       []testscript.Contract
	input     verify.Input
}

func contractsOn(page *published.Page) (contractSet, error) {
	all, err := testscript.Load()
	set := contractSet{all: all, input: verify.NewInput("contracts", builtIn, []byte(scriptsOf(all)))}
	for _, k := range all {
		unclaimed := slices.ContainsFunc(k.Claims, func(id string) bool { return !page.Makes(id) })
		if !unclaimed && (page.Claims != nil || !k.BeyondModel) {
			set.contracts = append(set.contracts, k)
		}
	}
	return set, err
}

func scriptsOf(contracts []testscript.Contract) string {
	var text strings.Builder
	for _, k := range contracts {
		fmt.Fprintf(&text, "==> %s.txtar <==\n%s\n", k.Name, k.Text())
	}
	return text.String()
}

// runContracts returns the findings so far, also with an error.
func (t trial) runContracts(contracts []testscript.Contract) ([]verify.Finding, error) {
	if err := t.hook.Greet(t.cmd.Context(), t.scratch, t.harness); err != nil {
		return nil, t.cannotStart(err)
	}
	bar := newProgress(t.cmd, verify.GroupContracts+": "+t.hook.Name, len(contracts))
	defer bar.done()
	runner := t.runner()
	runner.Progress = bar.step
	findings, err := testscript.Run(t.cmd.Context(), runner, contracts)
	for i, f := range findings {
		if f.Status == verify.Fail {
			name, _, _ := strings.Cut(f.ID, "/")
			findings[i].Reproduce = t.commandLine("contracts", "--id", name)
		}
	}
	return findings, err
}
