package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newContractsCommand) }

func newContractsCommand() *cobra.Command {
	var flags hookFlags
	var choice check.ContractChoice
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
	flags.add(cmd)
	cmd.Flags().Var(&flags.page, "page", "run only what this claims page promises")
	cmd.Flags().StringArrayVar(&choice.Names, "id", nil, "run only the contract with this `name`")
	cmd.Flags().StringArrayVar(&choice.Claims, "claim", nil, "run only the claim with this `id`, or all under a first segment such as receipts")
	onlyPrint := cmd.Flags().Bool("print", false, "print the chosen scripts, and run nothing")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *onlyPrint {
			return printContracts(cmd, string(flags.page), choice)
		}
		hooks, err := flags.load(cmd)
		if err != nil {
			return err
		}
		outcome, err := check.Contracts(cmd.Context(), hooks, choice)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}

func printContracts(cmd *cobra.Command, pagePath string, choice check.ContractChoice) error {
	page, _, err := loadPage(pagePath)
	if err != nil {
		return err
	}
	contracts, err := choice.Of(page)
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), testscript.Print(contracts))
	}
	return err
}
