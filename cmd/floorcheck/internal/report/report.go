// Package report renders one list of results as text, JSON, JUnit, Markdown,
// HTML, SARIF or an in-toto statement, and reads the JSON back.
//
// Every string in a result may come from a command, a hook or a user's file.
// Each format keeps it as text. Only an audit's report holds a time and a host name,
// so otherwise the same results give the same bytes.
package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/attest"
)

// The versions of the JSON form. The second adds machines, and only a report that has some is written in it.
const (
	SchemaVersion       = 1
	versionWithMachines = 2
)

// KindReplay marks a measurement over recorded commands. It is a kind of its
// own so that it is never taken for a check of behaviour.
const KindReplay verify.Kind = "replay"

// The kinds of a comparison of two gates. They too verify no claim.
const (
	KindEdges    verify.Kind = "edges"
	KindVerdicts verify.Kind = "verdicts"
	KindHistory  verify.Kind = "history"
)

// measures reports whether a kind is none of the five questions.
func measures(kind verify.Kind) bool {
	return kind == KindReplay || kind == KindEdges || kind == KindVerdicts || kind == KindHistory
}

// A Report is what one run of floorcheck established.
type Report struct {
	SchemaVersion int  `json:"schema_version"`
	Tool          Tool `json:"tool"`
	// Status follows the exit code: pass for 0, fail for 1, not checked for 2.
	Status  verify.Status   `json:"status"`
	Inputs  []verify.Input  `json:"inputs"`
	Results []verify.Result `json:"results"`
	// Machines and Auditor are an audit's.
	Machines []Machine `json:"machines,omitempty"`
	Auditor  string    `json:"auditor,omitempty"`
	// Closing, if set, follows the status in the forms that people read, in place
	// of the sentences that the results would give.
	Closing string `json:"-"`
	// Conditions is what an in-toto statement says about the run, beyond the tool's command and version.
	Conditions attest.Conditions `json:"-"`
	// AllFailures makes text and Markdown list every failure, and not a few of each claim.
	AllFailures bool `json:"-"`
}

// A Tool is the program that wrote a report.
type Tool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Command string `json:"command"` // "check", "corpus" and so on
}

// New puts results into a report.
func New(tool Tool, inputs []verify.Input, results []verify.Result) *Report {
	return &Report{
		SchemaVersion: SchemaVersion,
		Tool:          tool,
		Status:        overall(results),
		Inputs:        append([]verify.Input{}, inputs...),
		Results:       append([]verify.Result{}, results...),
	}
}

func overall(results []verify.Result) verify.Status {
	switch verify.ExitCode(results) {
	case verify.ExitHolds:
		return verify.Pass
	case verify.ExitFails:
		return verify.Fail
	}
	return verify.NotChecked
}

// A Format is a form of report.
type Format string

// The formats. ColourText is Text with a terminal's colours.
const (
	Text       Format = "text"
	JSON       Format = "json"
	JUnit      Format = "junit"
	Markdown   Format = "markdown"
	HTML       Format = "html"
	SARIF      Format = "sarif"
	InToto     Format = "intoto"
	ColourText Format = "colour text"
)

// Write renders the report.
func (r *Report) Write(w io.Writer, format Format) error {
	lines := &lineWriter{out: w, format: format}
	out := bufio.NewWriter(lines) // keeps the first write error for Flush
	var err error
	switch isText := format == Text || format == ColourText; {
	case isText && r.isAudit():
		textWriter{out, format == ColourText}.fleet(newFleetView(r))
	case format == Markdown && r.isAudit():
		writeFleetMarkdown(out, newFleetView(r))
	case format == HTML && r.isAudit():
		err = writeFleetHTML(out, newFleetView(r))
	default:
		err = r.writeResults(out, format)
	}
	if err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return lines.flush()
}

func (r *Report) writeResults(out io.Writer, format Format) (err error) {
	switch format {
	case Text, ColourText:
		textWriter{out, format == ColourText}.report(newView(r))
	case JSON:
		err = writeJSON(out, r)
	case JUnit:
		err = writeJUnit(out, newView(r))
	case Markdown:
		writeMarkdown(out, newView(r))
	case HTML:
		err = writeHTML(out, newView(r))
	case SARIF:
		err = writeSARIF(out, r)
	case InToto:
		err = writeInToto(out, r)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	return err
}
