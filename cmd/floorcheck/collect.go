package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/audit"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newCollectCommand) }

func newCollectCommand() *cobra.Command {
	f := &machineFlags{}
	var output fileFlag
	cmd := &cobra.Command{
		Use:   "collect --output PACK [--root DIR] [--run]",
		Short: "Gather all that an audit reads into one file, without its secrets",
		Long: `Write a pack: all that "floorcheck audit" reads on this machine, or under --root, for
every user and every project that their agents know of. "floorcheck audit PACK" then
gives the same results on any system.

A pack holds no credentials, transcripts or private keys. Of settings, scripts and
shell start-up files it holds the shape, the names of files, and each original's digest.

Collect as root to cover every user. What cannot be read is recorded as unreadable,
and never as absent.

Nothing is run without --run. With it the wired gates are run here, and the pack
records the results. A report marks those as the collector's word.

The pack's digest is printed as sha256sum prints it. Exit 0 means that the pack was
written, whatever an audit will make of it.`,
		Example: `  floorcheck collect --output mac.tar.gz
  floorcheck collect --run --output mac.tar.gz
  floorcheck collect --root /Volumes/laptop --output laptop.tar.gz`,
		Args: noArguments,
	}
	f.add(cmd)
	cmd.Flags().VarP(&output, "output", "o", "write the pack to this `file`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(output) != 1 || output[0] == "-" {
			return errors.New("name one file for the pack, as in --output mac.tar.gz")
		}
		options, _, err := f.options(cmd)
		if err != nil {
			return err
		}
		contents, p, err := audit.Collect(cmd.Context(), options)
		if progressOf(cmd).erase(); err != nil {
			return err
		}
		if err := savePack(output[0], contents); err != nil {
			return fmt.Errorf("cannot write the pack to %s: %w", output[0], err)
		}
		for _, line := range gapsIn(p) {
			fmt.Fprintln(cmd.ErrOrStderr(), "floorcheck:", report.OneLine(line))
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", verify.NewInput("", "", contents).Digest[len("sha256:"):], report.OneLine(output[0]))
		return nil
	}
	return cmd
}

// savePack replaces a file in one step, and lets only its owner read it.
func savePack(path string, contents []byte) error {
	if old, err := os.Lstat(path); err == nil && !old.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	} else if err == nil && old.Size() > 0 && !isPack(path) {
		return errors.New("a file that is no pack has that name")
	}
	draft := filepath.Join(filepath.Dir(path), ".floorcheck-"+rand.Text())
	defer func() { _ = os.Remove(draft) }() // gone already, if all went well
	if err := os.WriteFile(draft, contents, 0o600); err != nil {
		return bounded.WithoutPath(err)
	}
	return os.Rename(draft, path)
}

func isPack(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	return pack.Begins(file)
}

// gapsIn tells the collector what the auditor will miss, while there is still time to collect again.
func gapsIn(p *pack.Pack) (lines []string) {
	var unreadable []string
	for path, e := range p.Entries {
		if e.IsUnreadable() {
			unreadable = append(unreadable, path)
		}
	}
	if len(unreadable) > 0 {
		lines = append(lines, fmt.Sprintf("paths that could not be read, such as %s: %d. To cover them collect as root, and on a Mac with Full Disk Access.",
			slices.Min(unreadable), len(unreadable)))
	}
	for _, o := range p.Changed {
		lines = append(lines, fmt.Sprintf("without its secrets the pack cannot settle the %s of %s. Run 'floorcheck audit' here for that.", o.Kind, o.Subject))
	}
	return lines
}
