package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newEdgesCommand) }

func newEdgesCommand() *cobra.Command {
	var source edgesFlags
	cmd := &cobra.Command{
		Use:   "edges [--gate FILE | --edges FILE]",
		Short: "Print a gate's edges in canonical form",
		Long: `Print the exact bytes that a gate's fingerprint is the SHA-256 of, with no trailing
newline. The gate is not run. The source is named on standard error.

Inside a checkout the default is its edges.json.`,
		Example: "  floorcheck edges --gate bin/floorgate | shasum -a 256",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			edges, err := announceEdges(cmd, &source)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(edges.Canonical)
			}
			return err
		},
	}
	source.add(cmd)
	return cmd
}

// addPrintFingerprint gives the root command its one action.
func addPrintFingerprint(root *cobra.Command) {
	var source edgesFlags
	source.add(root)
	wanted := root.Flags().Bool("print-fingerprint", false, "print the fingerprint of a gate's edges; inside a checkout, of its edges.json")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*wanted {
			fmt.Fprint(cmd.ErrOrStderr(), cmd.UsageString(), "\n")
			return errors.New("nothing was checked: give a command, or --print-fingerprint")
		}
		edges, err := announceEdges(cmd, &source)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), edges.Fingerprint)
		}
		return err
	}
}

// edgesFlags are the flags of the commands that only read edges.
type edgesFlags struct {
	sourceFlags
	page pathFlag
}

func (f *edgesFlags) add(cmd *cobra.Command) {
	f.sourceFlags.add(cmd)
	cmd.Flags().Var(&f.page, "page", "a claims page that gives other names to a Python gate's constants")
}

// announceEdges reads the edges, and says on standard error where they came from.
func announceEdges(cmd *cobra.Command, flags *edgesFlags) (*verify.Edges, error) {
	page, _, err := loadPage(string(flags.page))
	if err != nil {
		return nil, err
	}
	source, err := flags.load(true)
	if err != nil {
		return nil, err
	}
	gate, err := source.constants(cmd.Context(), page)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "source: %s %s\n", source.Role, inert(report.OneLine(source.Name)))
	return gate.Edges, nil
}

// noArguments is for commands that take a gate by flag, where a bare path is the likely slip.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q\nname a gate with --gate; see '%s --help'", args[0], cmd.CommandPath())
	}
	return nil
}
