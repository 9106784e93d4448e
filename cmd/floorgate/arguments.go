package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// parseFlags turns a wrong flag into a usage error, and leaves a request for help as it is.
func parseFlags(flags *flag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		return usageError(err.Error())
	}
	return err
}

// flagsAnywhere parses the flags around a shell command, and returns the other arguments.
func flagsAnywhere(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for len(args) > 0 {
		operands = append(operands, args[0])
		if err := parseFlags(flags, args[1:]); err != nil {
			return nil, fmt.Errorf("%w\nA shell command goes in quotes, as one argument", err)
		}
		args = flags.Args()
	}
	return operands, nil
}

// noArguments is the error for a command that takes only flags.
func noArguments(args []string) error {
	if len(args) > 0 {
		return usageError(fmt.Sprintf("unexpected argument %q", args[0]))
	}
	return nil
}

// listOr reads the arguments of a verb that either lists, which is the default, or does one other thing.
func listOr(action string, args []string) (list bool, err error) {
	switch {
	case slices.Contains(args, "--help") || slices.Contains(args, "-h"):
		return false, flag.ErrHelp
	case len(args) == 0:
		return true, nil
	case args[0] == "list":
		return true, noArguments(args[1:])
	case args[0] != action:
		return false, usageError(fmt.Sprintf("unknown action %q: use list or %s", args[0], action))
	}
	return false, nil
}

// commandArgument returns the one shell command that a verb was given.
func commandArgument(sys system, args []string) (string, error) {
	if len(args) != 1 {
		return "", usageError("give the command as one quoted argument")
	}
	if args[0] != "-" {
		return args[0], nil
	}
	text, err := io.ReadAll(io.LimitReader(sys.stdin, harness.MaxPayloadBytes+1))
	if len(text) > harness.MaxPayloadBytes {
		return "", fmt.Errorf("the command is larger than %d MiB", harness.MaxPayloadBytes>>20)
	}
	return string(text), err
}

// folderFlag refuses an empty value, so that an unset variable in a script does not select the default.
func folderFlag(flags *flag.FlagSet, dir *string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		if *dir = text; text == "" {
			return errors.New("it names no folder")
		}
		return nil
	})
}

func (sys system) makeAbsolute(path *string) error {
	cwd, err := sys.getwd()
	if err != nil && !filepath.IsAbs(*path) {
		return err
	}
	*path = filepath.Clean(absolute(cwd, *path))
	return nil
}

func absolute(cwd, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	return filepath.ToSlash(path)
}
