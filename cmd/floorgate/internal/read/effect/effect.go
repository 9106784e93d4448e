// Package shell works out what a command line can do, without running any of it.
//
// [Analyze] interprets the syntax tree over sets of possible values, once as bash and once as zsh. It
// reports effects and doubts, and judges nothing. Every string that it returns is a word in the sense of
// package word. It reads no file, and its work is bounded by counts alone.
package shell

import "github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"

// Setting is what is known before the command starts.
type Setting struct {
	Edges   *edges.Edges
	Dir     string // absolute, or empty if unknown
	Home    string
	TempDir string // the value of TMPDIR, or empty
	Spent   int    // the work of earlier readings for the same tool call, which share one budget
	// Candidate reports whether text deserves a reading as a command when another program receives it.
	Candidate func(text string) bool
}

// Reach says how sure it is that an effect happens on this machine.
type Reach uint8

// The reaches.
const (
	Here        Reach = iota + 1
	Remote            // on another machine or in a container
	Argument          // if another program runs its arguments
	UnknownName       // if a command of unknown name is this program
	Untraced          // if text that could not be followed is this data of the command
)

// A Site is where an effect takes place.
type Site struct {
	Dirs  []string // the possible working directories
	Links []Link   // made earlier in the command
	Depth int      // of payloads
	Reach Reach
	// Veiled marks text that held no candidate, and was read without the context in which it would run.
	Veiled bool
}

// A Link is a symbolic link that the command may have made.
type Link struct {
	Path   string // absolute
	Target string // as written; with Copy, the absolute path of the original
	Copy   bool   // a link only if the original is one
	// Replaces is set if something was removed first, so that the link may stand where a folder is now.
	Replaces bool
}

// A Call is one program or builtin with one possible list of arguments. A wrapped command gives a Call
// for the wrapper and another for the command.
type Call struct {
	Site
	Name  string // as [word.Program] gives it
	Args  []string
	Input []string // the possible texts on standard input
}

// A Delete is one target of a recursive delete.
type Delete struct {
	Site
	Target string
	Unsure bool // recursive only if an unknown argument is the flag
}

// A Write is a redirect that opens a file for writing.
type Write struct {
	Site
	Target string
}

// A Payload is text that reached a shell.
type Payload struct {
	Site
	Text string
}

// Cause says why text was not read.
type Cause uint8

// The causes.
const (
	Oversize Cause = iota + 1
	Unparseable
	TooComplex // nested past a bound, or past the work budget
	TooDeep    // a payload past the published depth
)

// A Doubt is text that a shell may run and that was not read to its end.
type Doubt struct {
	Site
	Cause Cause
	Text  string
}

// Analysis is all that a command can do.
type Analysis struct {
	Calls     []Call
	Deletes   []Delete
	Writes    []Write
	ForkBombs []Site
	Payloads  []Payload
	Doubts    []Doubt
	// Lost is set when something runs text that could not be followed. Any of Data may then be a command.
	Lost bool
	Data [][]string
	// Work is the count of steps that were spent, with those of [Setting.Spent].
	Work int
}
