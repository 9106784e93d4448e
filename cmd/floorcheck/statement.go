package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify/attest"
)

// checkStatement refuses, before the run, an in-toto statement that would have no subject.
func (o *output) checkStatement(cmd *cobra.Command) error {
	wanted := slices.ContainsFunc(append([]string{""}, o.files...), func(path string) bool {
		return cmp.Or(report.Format(o.format), report.FormatOf(path)) == report.InToto
	})
	flags := cmd.Flags()
	hasGate := flags.Lookup("gate") != nil && (flags.Changed("gate") || !flags.Changed("hook"))
	if wanted && !hasGate && cmd.Name() != "diff" {
		return fmt.Errorf("%w\nmake one with 'floorcheck check --gate FILE --format intoto'", attest.ErrNoSubject)
	}
	return nil
}

// conditionsOf reads how hooks were run from the flags, which a command that runs none lacks.
func conditionsOf(cmd *cobra.Command) (c attest.Conditions) {
	c.Harness, _ = cmd.Flags().GetString("harness")
	entries, _ := cmd.Flags().GetStringArray("env")
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		c.Env = append(c.Env, name)
	}
	return c
}
