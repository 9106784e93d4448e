package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// Bounds on the work. They are counts, so that load never changes a verdict.
const (
	MaxWork    = 270_000 // steps for one command, each worth about half a microsecond
	maxNesting = 400     // statements and expansions inside one another
	maxValues  = 64      // of one variable, before the rest become unknown

	copiedAStep  = 128 // bytes
	scannedAStep = 16  // bytes
	callSteps    = 4   // for recording an effect and judging it later
)

// exhausted is the panic that ends an analysis at a bound.
type exhausted struct{}

// analyzer holds what all readings of one command share.
type analyzer struct {
	Setting
	*edges.Reading
	whole     string // the command
	result    Analysis
	links     []Link
	removed   bool // some file or folder may have been removed
	functions []*function
	consumers []consumer
	builtins  bool     // one was read that the shells may differ on
	harmless  string   // the longest text found to be no candidate, which is apt to come up again
	running   []string // base names of the scripts on disk that concurrent jobs run
}

// A reader interprets syntax. It is passed by value, so a change to a field holds for what is read below.
type reader struct {
	*analyzer
	zsh       bool
	tested    bool // the status is tested, so errexit does not apply
	endless   bool // inside a loop whose condition cannot fail
	salvaging bool // the text is a piece of what did not parse
	prose     bool // the text may well be no shell at all
	reach     Reach
	depth     int // payloads entered
	nesting   int
	maybe     int  // conditions entered
	forks     int  // pipelines and background jobs entered
	at        uint // offset of the current command, which tells temporary files apart
	out       *stream
	loop      *loop
	frame     *frame
	process   *process
}

func newAnalyzer(setting Setting) *analyzer {
	return &analyzer{Setting: setting, Reading: &setting.Edges.Delete.Reading}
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
	a.whole = command
	a.result.Calls, a.result.Data = make([]Call, 0, 3), make([][]string, 0, 4)
	stmts, inBash := a.readAs(false, command)
	if inBash == 0 && a.sameInZsh(stmts) {
		return
	}
	switch _, inZsh := a.readAs(true, command); {
	case inZsh == 0:
	case inBash != 0:
		reader{analyzer: a, reach: Here}.doubt(inZsh, command, state{})
	default:
		a.links, a.removed = nil, false
		reader{analyzer: a, reach: Here, zsh: true}.newProcess(state{}, func(r reader, s state) outcome { return r.borrowed(command, stmts, s) })
	}
}

// borrowed reads, with the meanings of zsh, a tree that only the grammar of bash gave. Zsh accepts more than the
// parser knows. To bash, the second half of its "always" block is mere arguments.
func (r reader) borrowed(text string, stmts []*syntax.Stmt, s state) outcome {
	if strings.Contains(text, "} always") {
		r.lose()
	}
	return r.list(stmts, s)
}

// readAs reads as much of the command as one shell's grammar accepts.
func (a *analyzer) readAs(zsh bool, command string) ([]*syntax.Stmt, Cause) {
	r := reader{analyzer: a, reach: Here, zsh: zsh}
	stmts, cause := r.parse(command)
	a.links, a.removed = nil, false
	r.newProcess(state{}, func(r reader, s state) outcome { return r.list(stmts, s) })
	return stmts, cause
}

// dropPayloadsFromData leaves out the text that only passed as data on its way to a shell, since it has
// been judged there.
func (a *analyzer) dropPayloadsFromData() {
	if !a.result.Lost {
		return
	}
	judged := map[string]bool{}
	for _, p := range a.result.Payloads {
		judged[strings.TrimSpace(p.Text)] = p.Reach == Here && word.Known(p.Text)
	}
	isJudged := func(text string) bool { return judged[strings.TrimSpace(text)] }
	for i, words := range a.result.Data {
		if isJudged(strings.Join(words, " ")) {
			words = nil
		}
		a.result.Data[i] = slices.DeleteFunc(slices.Clone(words), isJudged)
	}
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
	if a.result.Work += steps; a.result.Work > MaxWork {
		panic(exhausted{})
	}
}

// spendOn pays for copying text, and spendReading for looking at each of its bytes.
func (a *analyzer) spendOn(text string)      { a.spend(1 + len(text)/copiedAStep) }
func (a *analyzer) spendReading(text string) { a.spend(1 + len(text)/scannedAStep) }

// deeper returns the reader for one more level of nesting.
func (r reader) deeper() reader {
	r.spend(1)
	if r.nesting++; r.nesting > maxNesting {
		panic(exhausted{})
	}
	return r
}

// perhaps returns the reader for code that may not run.
func (r reader) perhaps() reader {
	r.maybe++
	return r
}

func (r reader) site(s state) Site {
	r.spend(callSteps)
	return Site{Dirs: r.get(s, directory), Links: r.links, Depth: r.depth, Reach: r.reach}
}

// guessing reports whether the text being read is only supposed to be a command.
func (r reader) guessing() bool { return r.reach == Argument || r.reach == UnknownName }

func (r reader) doubt(cause Cause, text string, s state) {
	if r.prose && cause == Unparseable {
		return
	}
	r.lose()
	r.result.Doubts = append(r.result.Doubts, Doubt{r.site(s), cause, text})
	if cause == Unparseable {
		r.salvage(text, s)
	}
}

// lose records that something runs text which could not be followed.
func (r reader) lose() { r.result.Lost = r.result.Lost || !r.guessing() }

// mention records words that were used as data.
func (r reader) mention(words ...string) {
	if len(words) > 0 && r.reach != Argument {
		for _, w := range words {
			r.spend(len(w) / scannedAStep)
		}
		r.result.Data = append(r.result.Data, words)
	}
}
