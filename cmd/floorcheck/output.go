package main

import (
	"cmp"
	"crypto/rand"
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
	// closing lets a command end its report with sentences of its own.
	closing string
}

func addOutputFlags(cmd *cobra.Command) *output {
	o := &output{}
	cmd.Flags().Var(&o.format, "format", "text, json, junit, markdown or html (default text, or by the extension of --output)")
	cmd.Flags().VarP(&o.files, "output", "o", "write the report to this file; repeat it for several formats")
	return o
}

// report writes the report, and returns what the command should return. With
// --output the text form still goes to standard output.
func (o *output) report(cmd *cobra.Command, inputs []verify.Input, results []verify.Result) error {
	progressOf(cmd).erase()
	r := report.New(report.Tool{Name: "floorcheck", Version: toolVersion(), Command: cmd.Name()}, inputs, results)
	r.Closing = o.closing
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
		format := cmp.Or(report.Format(o.format), formatOfExtension[strings.ToLower(filepath.Ext(path))], report.Text)
		if err := saveReport(r, path, format); err != nil {
			errs = append(errs, fmt.Errorf("cannot write the report to %s: %w", path, err))
		}
	}
	if err := errors.Join(append(errs, r.Write(cmd.OutOrStdout(), shown))...); err != nil {
		return err
	}
	return exitFor(results)
}

var formatOfExtension = map[string]report.Format{
	".json": report.JSON, ".xml": report.JUnit, ".md": report.Markdown, ".html": report.HTML, ".htm": report.HTML,
}

func wantsColour(w io.Writer) bool {
	if watched, ok := w.(*watchedWriter); ok {
		w = watched.Writer
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// saveReport replaces a regular file by rename, so that a failed write leaves the old report whole.
func saveReport(r *report.Report, path string, format report.Format) error {
	if role := roleOf(r.Inputs, path); role != "" && role != "baseline" {
		return fmt.Errorf("it is this run's %s", role)
	}
	mode := os.FileMode(0o666)
	if old, err := os.Lstat(path); err == nil {
		if !old.Mode().IsRegular() {
			return writeReportFile(r, path, format, os.O_TRUNC, mode)
		}
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(path), ".floorcheck-"+rand.Text())
	defer func() { _ = os.Remove(draft) }() // gone already, if all went well
	if err := writeReportFile(r, draft, format, os.O_EXCL, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func writeReportFile(r *report.Report, path string, format report.Format, flag int, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, mode)
	if err != nil {
		return err
	}
	return errors.Join(r.Write(file, format), file.Close())
}

// roleOf names the input that path is, if it is one.
func roleOf(inputs []verify.Input, path string) string {
	target, err := os.Stat(path)
	if err != nil {
		return ""
	}
	for _, in := range inputs {
		if info, err := os.Stat(in.Name); err == nil && os.SameFile(info, target) {
			return in.Role
		}
	}
	return ""
}

type formatFlag report.Format

func (f *formatFlag) String() string { return string(*f) }
func (f *formatFlag) Type() string   { return "name" }

func (f *formatFlag) Set(name string) error {
	if !slices.Contains([]report.Format{report.Text, report.JSON, report.JUnit, report.Markdown, report.HTML}, report.Format(name)) {
		return errors.New("use text, json, junit, markdown or html")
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
