package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/canon"
)

func init() { register(newCanonCommand) }

func newCanonCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "canon [FILE]",
		Short: "Print any JSON in canonical form",
		Long: `Print a JSON document as Python's json.dumps(doc, sort_keys=True,
separators=(',', ':'), ensure_ascii=True) does, with no trailing newline.
Without FILE, or with -, it reads standard input.

Duplicate keys, invalid Unicode, trailing text, nesting deeper than 200 and files
over 32 MiB are refused.`,
		Example: "  floorcheck canon edges.json | shasum -a 256",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := append(args, "-")[0]
			text, err := readInput(cmd, name, canon.MaxSize)
			if name == "-" {
				name = "standard input"
			}
			if err == nil {
				text, err = canon.Form(text)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}
