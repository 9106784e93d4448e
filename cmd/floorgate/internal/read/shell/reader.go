package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The prices of work, in the steps of [edges.Budgets]. They are counts, so that load never changes a verdict.
const (
	copiedAStep  = 96 // bytes
	scannedAStep = 16 // bytes
	doubtedAStep = 8  // bytes, which the judges scan again
	callSteps    = 4  // for recording an effect and judging it later
)

// exhausted is the panic that ends an analysis at a bound.
type exhausted struct{}

// analyzer holds what all readings of one command share.
type analyzer struct {
	Setting
	*edges.Reading
	result    Analysis
	limit     int // on the work
	links     []Link
	disguises []Link // those of the links that lead to a program of the shapes
	removed   bool   // some file or folder may have been removed
	functions []*function
	consumers []consumer
	builtins  bool      // one was read that the shells may differ on
	harmless  string    // the longest text found to be no candidate, which is apt to come up again
	running   []string  // base names of the scripts on disk that concurrent jobs run
	diverted  []*stream // output that exec sent elsewhere
	suspected int       // entries of Data that have been read as commands
	branches  int       // conditions entered so far
}

// A reader interprets syntax. It is passed by value, so a change to a field holds for what is read below,
// and its fields are kept small.
type reader struct {
	*analyzer
	zsh     bool
	tested  bool // the status is tested, so errexit does not apply
	endless bool // inside a loop whose condition cannot fail
	prose   bool // the text may well be no shell at all
	veiled  bool // see [Site]
	reach   Reach
	nesting int16
	source  string // the text being read
	mending string // the text that did not parse, while its remains are read
	depth   int    // payloads entered
	maybe   int    // conditions entered
	branch  int    // tells the innermost of them from all others
	forks   int32  // pipelines and background jobs entered
	at      uint32 // offset of the current command, which tells temporary files apart
	out     *stream
	loop    *loop
	frame   *frame
	process *process
}

func newAnalyzer(setting Setting) *analyzer {
	reading := &setting.Edges.Delete.Reading
	return &analyzer{Setting: setting, Reading: reading, limit: reading.Budgets.Steps, result: Analysis{Work: setting.Spent}}
}

// Analyze reads a command.
func Analyze(command string, setting Setting) *Analysis {
	a := newAnalyzer(setting)
	if len(command) > setting.Edges.MaxCommandBytes {
		a.result.Doubts = []Doubt{{Site{Reach: Here}, Oversize, command}}
	} else {
		a.read(withoutMarks(command))
		a.dropPayloadsFromData()
	}
	return &a.result
}

func (a *analyzer) read(command string) {
	defer func() {
		switch p := recover(); p {
		case nil:
		case exhausted{}:
			a.result.Lost = true
			a.result.Doubts = append(a.result.Doubts, Doubt{Site{Reach: Here}, TooComplex, command})
		default:
			panic(p)
		}
	}()
	a.result.Calls, a.result.Data = make([]Call, 0, 3), make([][]string, 0, 4)
	stmts, inBash := a.readAs(false, command)
	if inBash == 0 && a.sameInZsh(stmts) {
		return
	}
	switch zshStmts, inZsh := a.readAs(true, command); {
	case inBash != 0 && inZsh != 0:
		a.start(command, false, func(r reader, s state) outcome { return either(r.doubt(inZsh, command, s)) })
	case inBash != 0:
		a.start(command, false, func(r reader, s state) outcome { return r.borrowed(zshStmts, s) })
	case inZsh != 0:
		a.start(command, true, func(r reader, s state) outcome { return r.borrowed(stmts, s) })
	}
}

// readAs reads as much of the command as one shell's grammar accepts.
func (a *analyzer) readAs(zsh bool, command string) (stmts []*syntax.Stmt, cause Cause) {
	a.start(command, zsh, func(r reader, s state) outcome {
		stmts, cause = r.parse(command)
		return r.list(stmts, s)
	})
	return stmts, cause
}

// start makes one reading of the whole command.
func (a *analyzer) start(command string, zsh bool, body func(reader, state) outcome) {
	a.links, a.disguises, a.removed, a.diverted, a.suspected = nil, nil, false, nil, len(a.result.Data)
	reader{analyzer: a, reach: Here, zsh: zsh, source: command}.newProcess(state{}, body)
}

// withoutMarks keeps the command's own bytes from being taken for marks. Shells drop NUL.
func withoutMarks(text string) string {
	if word.Exact(text) && !strings.Contains(text, "\x00") {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0:
			return -1
		case word.IsMark(r):
			return rune(word.Unknown[0])
		}
		return r
	}, text)
}

func (a *analyzer) spend(steps int) {
	if a.result.Work += steps; a.result.Work > a.limit {
		panic(exhausted{})
	}
}

// tentatively reads, as a process of its own, something that a shell may not run at all. It gives up when the
// work reaches limit, and the analysis goes on.
func (r reader) tentatively(limit int, s state, body func(reader, state) outcome) (end state) {
	outer, waiting := r.limit, len(r.consumers)
	if r.result.Work > limit {
		return s
	}
	defer func() {
		r.limit, r.consumers = outer, r.consumers[:waiting]
		if p := recover(); p == (exhausted{}) {
			end = s
		} else if p != nil {
			panic(p)
		}
	}()
	r.limit = min(outer, limit)
	return r.perhaps().newProcess(s, body)
}

// spendOn pays for copying text, and spendReading for looking at each of its bytes.
func (a *analyzer) spendOn(text string)      { a.spend(1 + len(text)/copiedAStep) }
func (a *analyzer) spendReading(text string) { a.spend(1 + len(text)/scannedAStep) }

// spendSplitting pays for [getopt.Spec.Split], here and in the judges. A cluster gives an option for each letter.
func (a *analyzer) spendSplitting(args []string) {
	const longestCluster = 128 // that can be all different
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--"):
			a.spend(3)
		case strings.HasPrefix(arg, "-"):
			a.spend(1 + min(len(arg), 8) + min(len(arg), longestCluster)/2 + len(arg)/copiedAStep)
		default:
			a.spend(1)
		}
	}
}

// spendSearching pays for looking through the options once for each operand.
func (a *analyzer) spendSearching(options []getopt.Option, operands []string) {
	a.spend(min(len(options)*len(operands)/bindingsAStep, a.Budgets.Steps))
}

// deeper returns the reader for one more level of nesting.
func (r reader) deeper() reader {
	r.spend(1)
	if r.nesting++; int(r.nesting) > r.Limits.Nesting {
		panic(exhausted{})
	}
	return r
}

// perhaps returns the reader for code that may not run.
func (r reader) perhaps() reader {
	r.branches++
	r.maybe, r.branch = r.maybe+1, r.branches
	return r
}

// site returns where an effect takes place. It pays for judging the effect's words from each directory.
func (r reader) site(s state, words ...string) Site {
	dirs := r.get(s, directory)
	r.spend(min(callSteps+len(dirs)/4+(size(dirs)+len(dirs)*size(words))/copiedAStep, r.Budgets.Steps))
	return Site{Dirs: dirs, Links: r.links, Depth: r.depth, Reach: r.reach, Veiled: r.veiled}
}

func size(texts []string) (bytes int) {
	for _, text := range texts {
		bytes += len(text)
	}
	return bytes
}

// guessing reports whether the text being read is only supposed to be a command.
func (r reader) guessing() bool { return r.reach == Argument || r.reach == UnknownName }
