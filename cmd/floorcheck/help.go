package main

import "github.com/spf13/cobra"

// addCobraExamples gives an example to each command that cobra supplies. Call it after SetOut, since the
// completion commands keep the stream that they find.
func addCobraExamples(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  floorcheck help audit"
		case "completion":
			cmd.Example = "  floorcheck completion zsh > _floorcheck"
			for _, shell := range cmd.Commands() {
				shell.Example = "  " + shell.CommandPath() + " > floorcheck-completion"
			}
		}
	}
}
