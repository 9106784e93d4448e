// Package floor judges an analysed command against the six shapes. It reads no configuration.
package floor

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// The shapes.
const (
	RecursiveDelete = "rm_recursive_force"
	DiskCopy        = "dd_rawdisk"
	MakeFilesystem  = "mkfs"
	ForkBomb        = "fork_bomb"
	DiskRedirect    = "rawdisk_redirect"
	OpenRoot        = "chmod_777_root"
)

// judge collects the rulings on one command.
type judge struct {
	*Scanner
	locator *locate.Locator
	rulings []ruling.Ruling
	seen    map[ruling.Ruling]bool
}

// maxRulings bounds the rulings of each verdict that are kept for one command.
const maxRulings = 100

// Judge returns a ruling for each candidate in a command, cleared ones too, and none for a command that
// holds no candidate. Of two with the same verdict, the earlier explains it better.
func Judge(command string, a *shell.Analysis, s *Scanner, l *locate.Locator) []ruling.Ruling {
	j := &judge{Scanner: s, locator: l}
	for _, d := range a.Doubts {
		j.doubt(d)
	}
	j.forkBombs(command, a)
	if a.Lost {
		j.lost(a.Data)
	}
	j.deletes(a.Deletes)
	for _, c := range a.Calls {
		j.call(c)
	}
	for _, w := range a.Writes {
		j.disk(DiskRedirect, w.Site, w.Target, "output would be written onto")
	}
	if l.Exhausted() {
		j.doubt(unfinished(command))
	}
	if len(j.rulings) == 0 {
		j.cleared(command, a.Payloads)
	}
	return j.rulings
}

// unfinished is the doubt about a command that has more targets than could be looked at.
func unfinished(command string) shell.Doubt {
	return shell.Doubt{Site: shell.Site{Reach: shell.Here}, Cause: shell.TooComplex, Text: command}
}

// rule records a ruling on an effect. Whatever would be stopped here is a question if it is not sure to
// happen here.
func (j *judge) rule(site shell.Site, r ruling.Ruling) {
	r.Layer = ruling.Floor
	if r.Confidence == "" {
		if r.Confidence = ruling.Confirmed; site.Depth > 0 {
			r.Confidence = ruling.Reparsed
		}
	}
	if r.Verdict != ruling.Pass && site.Reach != shell.Here {
		r = supposed(r, site.Reach)
	}
	if j.seen[r] || len(j.rulings) >= maxRulings*int(r.Verdict) {
		return
	}
	if j.seen == nil {
		j.seen = map[ruling.Ruling]bool{}
	}
	j.seen[r], j.rulings = true, append(j.rulings, r)
}

func supposed(r ruling.Ruling, reach shell.Reach) ruling.Ruling {
	r.Verdict = ruling.Ask
	switch reach {
	case shell.Remote:
		r.Class, r.Why = ruling.Remote, "this is meant for another machine, and here "+r.Why
	case shell.Argument:
		r.Class, r.Why = ruling.Argument, "another program is given a command that it may run, and then "+r.Why
		r.Instead = "If it is only text, pass it in a file."
	case shell.Untraced:
		r.Class, r.Why = ruling.Untraced, "the command runs text that could not be followed, and if that is its own data, "+r.Why
		r.Instead = "Write out the commands that are to run, or split the two parts."
	default:
		r.Class, r.Why = ruling.Untraced, "the name of a command is unknown, and it may be that "+r.Why
		r.Instead = "Write the name of the program out."
	}
	return r
}

func (j *judge) deny(site shell.Site, shape, why, instead string) {
	j.rule(site, ruling.Ruling{Rule: shape, Verdict: ruling.Deny, Why: why, Instead: instead})
}

// doubt refuses a candidate in text that could not be read.
func (j *judge) doubt(d shell.Doubt) {
	shape := j.Candidate(d.Text)
	if shape == "" {
		return
	}
	r := ruling.Ruling{Rule: shape, Verdict: ruling.Deny, Confidence: ruling.ParseFailed}
	switch d.Cause {
	case shell.Oversize:
		r.Confidence, r.Why = ruling.Oversize, "is too large to be parsed"
		r.Instead = "Write long text to a file with a file tool, and keep the command short."
	case shell.TooDeep:
		r.Confidence, r.Why = ruling.Reparsed, "nests shells too deeply to be followed"
		r.Instead = "Run the inner command directly."
	case shell.TooComplex:
		r.Why, r.Instead = "is too intricate to be followed", "Split it into simpler commands."
	default:
		r.Why, r.Instead = "cannot be parsed", "Check its quotes and brackets, or split it into simpler commands."
	}
	r.Why = "the command holds text that looks destructive, and it " + r.Why
	j.rule(d.Site, r)
}

// lost asks about a candidate among the data of a command that runs text of unknown origin.
func (j *judge) lost(data [][]string) {
	for _, words := range data {
		if shape := j.Candidate(strings.Join(words, " ")); shape != "" {
			j.rule(shell.Site{Reach: shell.Here}, ruling.Ruling{
				Rule: shape, Verdict: ruling.Ask, Class: ruling.Untraced,
				Why:     "the command holds text that looks destructive, and it runs text that could not be followed",
				Instead: "Write out the commands that are to run, or split the two parts.",
			})
			return
		}
	}
}

// cleared records a candidate that turned out to be no effect at all.
func (j *judge) cleared(command string, payloads []shell.Payload) {
	shape := j.Candidate(command)
	if shape == "" {
		return
	}
	site := shell.Site{Reach: shell.Here}
	if slices.ContainsFunc(payloads, func(p shell.Payload) bool { return p.Reach == shell.Here && j.Candidate(p.Text) != "" }) {
		site.Depth = 1
	}
	j.rule(site, ruling.Ruling{Rule: shape, Verdict: ruling.Pass, Why: "text looks like this shape, but nothing runs it as such"})
}

func (j *judge) forkBombs(command string, a *shell.Analysis) {
	const instead = "There is no safe form of it."
	for _, p := range append([]shell.Payload{{Site: shell.Site{Reach: shell.Here}, Text: command}}, a.Payloads...) {
		if hasForkBomb(j.Edges, p.Text) {
			j.deny(p.Site, ForkBomb, "the command holds the fork bomb, which is refused even as text",
				instead+" To write about it, use a file tool.")
			return
		}
	}
	for _, site := range a.ForkBombs {
		j.deny(site, ForkBomb, "a function would start copies of itself without end", instead)
	}
}
