package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

// subcommands holds a constructor for each command, so that every run starts
// with fresh flags.
var subcommands []func() *cobra.Command

// register adds a subcommand. Each command's file calls it from init.
//
// A command uses cmd.Context, which ends on Ctrl-C, and cmd's own streams. Its
// RunE returns exitFor(results) after a report, or any other error when it could
// not check, which is printed and becomes exit code 2.
func register(newCommand func() *cobra.Command) { subcommands = append(subcommands, newCommand) }

// exitCode ends the program with a code and no message.
type exitCode int

func (c exitCode) Error() string { return "exit code " + strconv.Itoa(int(c)) }

// exitFor turns results that have been reported into a command's return value.
func exitFor(results []verify.Result) error {
	if code := verify.ExitCode(results); code != verify.ExitHolds {
		return exitCode(code)
	}
	return nil
}

// run executes one command line and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args when given nil
	root.SetIn(stdin)
	out := &watchedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	addCobraExamples(root)
	err := root.ExecuteContext(ctx)
	if out.err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", bounded.WithoutPath(out.err))
	}
	var code exitCode
	switch {
	case err == nil:
		return verify.ExitHolds
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case errors.Is(err, verify.ErrNoEdges):
		err = fmt.Errorf("%w\nfor exported constants use --edges; to test any hook's behaviour use 'floorcheck corpus --hook'", err)
	}
	progressOf(root).erase()
	fmt.Fprintln(stderr, "floorcheck:", inert(strings.TrimSpace(err.Error())))
	return verify.ExitUnchecked
}

// A watchedWriter remembers a failed write, which cobra's help would ignore.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "floorcheck",
		Short: "Check a coding agent's gate against its published claims",
		Long: `floorcheck tells you whether a gate, the pre-tool hook of a coding agent, is what
its published claims page says.

Exit codes: 0 when all that was checked holds, 1 when a claim fails, 2 when the
check could not be made.`,
		Example: `  floorcheck check --gate bin/floorgate
  floorcheck --print-fingerprint
  floorcheck corpus --hook 'other-guard hook'`,
		Version:       toolVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addPrintFingerprint(root)
	root.SetVersionTemplate("floorcheck {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nrun '%s --help' for usage", err, cmd.CommandPath())
	})
	for _, newCommand := range subcommands {
		root.AddCommand(newCommand())
	}
	return root
}

// inert escapes whatever a terminal or a CI runner would act on, apart from newlines and tabs.
func inert(text string) string {
	return string(report.WithoutCommands([]byte(betweenBreaks.ReplaceAllStringFunc(text, report.OneLine)), report.Text))
}

var betweenBreaks = regexp.MustCompile(`[^\n\t]+`)
