package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

// output holds the flags that every reporting command shares. They are checked
// as they are parsed, so that a slip does not cost a long run its report.
type output struct {
	format formatFlag
	files  fileFlag
	all    bool
	// closing lets a command end its report with sentences of its own.
	closing string
	// machines and auditor are for the report of an audit.
	machines []report.Machine
	auditor  string
}

func addOutputFlags(cmd *cobra.Command) *output {
	o := &output{}
	cmd.Flags().Var(&o.format, "format", formatNames+" (default text, or by the extension of --output)")
	cmd.Flags().VarP(&o.files, "output", "o", "write the report to this file; repeat it for several formats")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return o.checkStatement(cmd) }
	cmd.Flags().BoolVar(&o.all, "all-failures", false, "list every failure in text and Markdown, and not a few of each claim")
	return o
}

// report writes the report, and returns what the command should return. With
// --output the text form still goes to standard output.
func (o *output) report(cmd *cobra.Command, inputs []verify.Input, results []verify.Result) error {
	progressOf(cmd).erase()
	r := report.New(report.Tool{Name: "floorcheck", Version: toolVersion(), Command: cmd.Name()}, inputs, results)
	r.SetMachines(o.machines, o.auditor)
	r.Conditions = conditionsOf(cmd)
	r.Closing, r.AllFailures = o.closing, o.all
	files := slices.DeleteFunc(slices.Clone(o.files), func(path string) bool { return path == "-" || path == "/dev/stdout" })
	shown := cmp.Or(report.Format(o.format), report.Text)
	if len(files) > 0 && len(files) == len(o.files) {
		shown = report.Text
	}
	if shown == report.Text && wantsColour(cmd.OutOrStdout()) {
		shown = report.ColourText
	}
	var errs []error
	for _, path := range files {
		if err := r.Save(path, report.Format(o.format)); err != nil {
			errs = append(errs, fmt.Errorf("cannot write the report to %s: %w", path, err))
		}
	}
	if err := errors.Join(append(errs, r.Write(cmd.OutOrStdout(), shown))...); err != nil {
		return err
	}
	return exitFor(results)
}

func wantsColour(w io.Writer) bool {
	if watched, ok := w.(*watchedWriter); ok {
		w = watched.Writer
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

const formatNames = "text, json, junit, markdown, html, sarif or intoto"

type formatFlag report.Format

func (f *formatFlag) String() string { return string(*f) }
func (f *formatFlag) Type() string   { return "name" }

func (f *formatFlag) Set(name string) error {
	if !slices.Contains([]report.Format{report.Text, report.JSON, report.JUnit, report.Markdown, report.HTML, report.SARIF, report.InToto}, report.Format(name)) {
		return errors.New("use " + formatNames)
	}
	*f = formatFlag(name)
	return nil
}

type fileFlag []string

func (f *fileFlag) String() string { return strings.Join(*f, " ") }
func (f *fileFlag) Type() string   { return "file" }

func (f *fileFlag) Set(path string) error {
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		return errors.New("give the name of a file")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	*f = append(*f, path)
	return nil
}
