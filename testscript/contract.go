// Package testscript holds the hook contracts: short scripts that say how a
// gate answers on the wire, with exact exit codes and streams, and what it
// leaves on disk.
//
// Call [Load] for the built-in contracts and [Run] to hold a hook to them. A
// command under test reaches the hook as JSON on standard input, and is never
// executed.
//
// # Writing a contract
//
// A contract is a txtar file for github.com/rogpeppe/go-internal/testscript.
// It starts with comment lines that say what it tests, then these, then a blank line:
//
//	# claims: ID...       the claims that it tests (required)
//	# only: floorgate     it needs the reference gate's files, flags or wording
//	# model: yes          the model page promises it too
//	# harness: NAME...    the agents whose calls can test it (default: all)
//	# needs: PROGRAM...   programs that must be on PATH
//
// The script starts in $PROJECT, which is $HOME/code/app. $HOME is $WORK/home,
// outside every temporary tree. The hook gets the script's folder and whatever
// the script sets with env. The reference gate is on PATH as floorgate, and
// $RECEIPTS is its record.
//
// These commands are added to the standard ones:
//
//	hook [OPTION...] VERDICT COMMAND
//
// Ask the hook about COMMAND. VERDICT is pass, ask, deny, or question: ask where
// a prompt is assured and deny elsewhere. The reference gate must also use the
// exact exit code and streams of that verdict. The options are:
//
//	-mode MODE      the permission mode; '' sends none
//	-tool NAME      the tool's name
//	-harness NAME   another agent, for this call
//	-reply-to NAME  the agent that reads the reply, if it borrows another's payload
//	-arg WORD       a further argument for the gate; repeatable
//	-set A.B=JSON   set a field of the payload; repeatable
//	-unset A.B      remove a field; repeatable
//	-send TEMPLATE  send this text, in which %s stands for the payload
//	-cut N          leave out the last N bytes
//	-n COUNT        make COUNT calls at once
//
//	run [-stdin FILE] CODE PROGRAM ARG...
//
// Run a program with a hook's limits, and require exactly that exit code. The
// standard exec remains for background processes.
//
//	status CODE          the last hook or run exited with CODE
//	receipts COUNT       the record holds COUNT lines, all in the page's vocabularies
//	receipt KEY=VALUE... the last line has these values; KEY= means that it has none
//	private PATH...      only the owner has any access
//
// The condition [terminal] holds where ttyin works, and [claude], [copilot] and so
// on hold under that harness. A script that cannot show its claim must skip, not stop.
package testscript

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/floorcheck/floorcheck/verify/probe"
)

//go:embed contracts/*.txtar
var builtIn embed.FS

// A Contract is one script.
type Contract struct {
	Name   string
	About  string   // what it tests, in a sentence or two
	Claims []string // the ids of the claims that it tests
	// Own marks a contract that needs the reference gate's files, flags or wording.
	Own bool
	// BeyondModel marks a contract that the model page does not promise.
	BeyondModel bool

	harnesses []probe.Harness
	needs     []string
	text      string
}

// Load returns the built-in contracts, sorted by name.
func Load() ([]Contract, error) {
	files, err := fs.Glob(builtIn, "contracts/*.txtar")
	if err != nil {
		return nil, err
	}
	contracts := make([]Contract, len(files))
	for i, file := range files {
		text, err := builtIn.ReadFile(file)
		if err == nil {
			contracts[i], err = parse(strings.TrimSuffix(path.Base(file), ".txtar"), string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return contracts, nil
}

// Print returns the contracts' txtar files, each under its name.
func Print(contracts []Contract) string {
	var text strings.Builder
	for _, c := range contracts {
		fmt.Fprintf(&text, "==> %s.txtar <==\n%s\n", c.Name, c.text)
	}
	return text.String()
}

var directive = regexp.MustCompile(`^# ([a-z]+): (.*)$`)

func parse(name, text string) (Contract, error) {
	c := Contract{Name: name, BeyondModel: true, text: strings.ReplaceAll(text, "\r\n", "\n")}
	header, _, _ := strings.Cut(c.text, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if match := directive.FindStringSubmatch(line); match != nil {
			if err := c.set(match[1], match[2]); err != nil {
				return Contract{}, err
			}
		} else if about, ok := strings.CutPrefix(line, "# "); ok {
			c.About = strings.TrimSpace(c.About + " " + about)
		} else {
			return Contract{}, fmt.Errorf("the header must end with a blank line before %q", line)
		}
	}
	if c.About == "" || len(c.Claims) == 0 {
		return Contract{}, errors.New("the header must say what is tested, and cite a claim")
	}
	return c, nil
}

func (c *Contract) set(key, value string) error {
	switch {
	case key == "claims":
		c.Claims = strings.Fields(value)
	case key == "only" && value == "floorgate":
		c.Own = true
	case key == "model" && value == "yes":
		c.BeyondModel = false
	case key == "needs":
		c.needs = strings.Fields(value)
	case key == "harness":
		for _, name := range strings.Fields(value) {
			harness, err := probe.ParseHarness(name)
			if err != nil {
				return err
			}
			c.harnesses = append(c.harnesses, harness)
		}
	default:
		return fmt.Errorf("unknown header line %q", key+": "+value)
	}
	return nil
}
