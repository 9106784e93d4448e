package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell/parse"
)

// The prices of work, in the steps of [edges.Budgets]. They are counts, so that load never changes a verdict.
const (
	copiedPerStep  = parse.CopiedPerStep  // bytes
	scannedPerStep = parse.ScannedPerStep // bytes
	unreadPerStep  = 8                    // bytes, of unread text, which is scanned for candidates
	callSteps      = 4                    // for recording an effect and judging it later
)

// exhausted is the panic that ends an analysis at a bound.
type exhausted struct{}

// analyzer holds what all readings of one command share.
type analyzer struct {
	Setting
	*edges.Reading
	result          effect.Effects
	payloads        []payload
	data            [][]string // the words that were used as data, and that unknown code may yet run
	ranUnknownCode  bool
	limit           int // on the work
	links           []effect.Link
	linkNames       map[string]bool // their last components, in lower case
	programLinks    []effect.Link   // the links that give a new name to a program such as rm
	removed         bool            // some file or folder may have been removed
	functions       []*function
	consumers       []consumer
	builtins        bool        // a builtin was read on which bash and zsh may differ
	harmless        string      // the longest text found to be no candidate, which is apt to come up again
	running         []string    // base names of the scripts on disk that concurrent jobs run
	diverted        []*stream   // output that exec sent elsewhere
	dataRead        int         // entries of data that have been read as commands
	numbers         map[key]int // of the keys in an [index]
	removals        removals
	raced           bool             // something is removed while a job may be on its way into a folder
	distrustsJobs   bool             // in a background job, every cd may fail
	fileNames       map[string]bool  // the last components of the files that the command may have written; see noteFile
	notedFiles      map[*string]bool // see noteFileAsData
	givenCandidates []string         // what each program that may write a script was given, if that held a candidate
	callsScanned    int              // for those
	uses            uses
	precision       precision
	skimming        bool     // see [analyzer.skim]
	repeats         int      // the times that something was expanded again, for another combination of values
	unfinished      bool     // the reading ended at a bound
	fallible        []string // the programs that print nothing in the reading in which mktemp fails
	mktempFails     bool     // in this reading
	branches        int      // the number of conditions entered so far
	scripts         scriptReading

	listings            int      // the calls of ls whose output was followed
	maybeEmpty          []string // the program of each call that prints plain text or nothing
	containers          int      // around the text being read, which has then no view of the disk
	callsSearched       int      // see [reader.changedRepositories]
	repositoriesChanged bool
	newRepositories     []string // made by git init, in lower case
}

// A payload is text that was handed to a shell.
type payload struct {
	effect.Site
	Text string
}

// A reader interprets syntax. It is passed by value, so a change to a field holds for what is read below,
// and its fields are kept small.
type reader struct {
	*analyzer
	zsh           bool
	tested        bool // the status is tested, so errexit does not apply
	endless       bool // inside a loop whose condition cannot fail
	prose         bool // the text is some program's argument, and may be no shell code at all
	picking       bool // the command is given what a search in a script on disk has picked by name or age
	disguised     bool // see [effect.Site]
	inGuessedFile bool // see [reader.guessingFile]
	oneMatch      bool // the operand of this cd is a quoted variable, so a glob in it stands for one of its matches
	background    bool // in a job that runs beside what follows it
	runs          effect.Condition
	searcher      string // the program other than find whose matches the command is given
	nesting       int16
	source        string // the text being read
	mending       string // the text that did not parse, while its remains are read
	depth         int    // payloads entered
	maybe         int    // conditions entered
	branch        int    // a number that identifies the innermost condition
	forks         int32  // pipelines and background jobs entered
	at            uint32 // offset of the current command, which tells temporary files apart
	statement     *syntax.Stmt
	out           *stream
	loop          *loop
	frame         *frame
	process       *process
}

func newAnalyzer(setting Setting) *analyzer {
	reading := &setting.Edges.Delete.Reading
	return &analyzer{
		Setting: setting, Reading: reading, limit: reading.Budgets.Steps, result: effect.Effects{Work: setting.Spent},
		precision: precision{reading.Limits.Values, reading.Limits.Combinations, reading.Limits.LoopRounds},
	}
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
	return r.conditionally().newProcess(s, body)
}

// spendOn pays for copying text, and spendReading for looking at each of its bytes.
func (a *analyzer) spendOn(text string)      { a.spend(1 + len(text)/copiedPerStep) }
func (a *analyzer) spendReading(text string) { a.spend(1 + len(text)/scannedPerStep) }

// spendSplitting pays for [getopt.Spec.Split], here and in the rules. A cluster gives an option for each letter.
func (a *analyzer) spendSplitting(args []string) {
	const longestCluster = 128 // that can be all different
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--"):
			a.spend(3)
		case strings.HasPrefix(arg, "-"):
			a.spend(1 + min(len(arg), 8) + min(len(arg), longestCluster)/2 + len(arg)/copiedPerStep)
		default:
			a.spend(1)
		}
	}
}

// spendSearching pays for looking through the options once for each operand.
func (a *analyzer) spendSearching(options []getopt.Option, operands []string) {
	a.spend(min(len(options)*len(operands)/bindingsPerStep, a.Budgets.Steps))
}

// deeper returns the reader for one more level of nesting.
func (r reader) deeper() reader {
	r.spend(1)
	if r.nesting++; int(r.nesting) > r.Limits.Nesting {
		panic(exhausted{})
	}
	return r
}

// conditionally returns the reader for code that may not run.
func (r reader) conditionally() reader {
	r.branches++
	r.maybe, r.branch = r.maybe+1, r.branches
	return r
}

// site returns where an effect takes place. It pays for judging the effect's words from each directory.
func (r reader) site(s state, words ...string) effect.Site {
	dirs := r.get(s, directory)
	r.spend(min(callSteps+len(dirs)/4+(size(dirs)+len(dirs)*size(words))/copiedPerStep, r.Budgets.Steps))
	return effect.Site{
		Command: r.commandText(), Dirs: dirs, Astray: r.astray(s, dirs), Links: r.links,
		Depth: int32(r.depth), Runs: r.runs, Disguised: r.disguised, Script: r.scripts.current(),
	}
}

// commandText returns the start of the current command as it was written, or the empty string.
func (r reader) commandText() string {
	if r.statement == nil || r.mending != "" {
		return ""
	}
	call, ok := r.statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	from, to := int(call.Args[0].Pos().Offset()), int(call.End().Offset())
	if from > to || to > len(r.source) || !strings.HasPrefix(r.source[from:], call.Args[0].Lit()) { // the parser may have repaired the text
		return ""
	}
	const shown = 400 // more than a message shows
	return r.source[from:min(to, from+shown)]
}

func size(texts []string) (bytes int) {
	for _, text := range texts {
		bytes += len(text)
	}
	return bytes
}

// guessing reports whether the text being read is only guessed to be a command.
func (r reader) guessing() bool {
	return r.runs == effect.IfArgumentRuns || r.runs == effect.IfNameMatches
}
