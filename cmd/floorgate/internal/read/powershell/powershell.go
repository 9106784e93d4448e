// Package powershell works out what PowerShell and cmd text can delete or format, without running any of it.
//
// It is much smaller than package shell, and follows the same rules: it reports effects and doubts, judges
// nothing, reads no file, and bounds its work by counts. Every string that it returns is a word in the sense
// of package word.
package powershell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Setting is what is known before the command starts.
type Setting struct {
	shell.Setting
	Dir, Home string // as the agent gives them, in the form of Unix or of Windows
}

// A Call is a command of PowerShell or cmd.
type Call struct {
	Name string // in lower case, without a folder or .exe
	Args []string
}

// A Delete is one target of a recursive delete.
type Delete struct {
	shell.Site
	Program string
	Target  string // as [Absolute] gives it
	// Namesakes is set if files of the target's name go from all the folders beside it too, as with del /s.
	Namesakes bool
}

// A Format is a command that formats or clears a volume.
type Format struct {
	shell.Site
	Program string
}

// Native is the reading of the ordinary programs that PowerShell or cmd text starts, such as git.
type Native struct {
	Text string // the same calls, written for bash
	*shell.Analysis
}

// Analysis is all that the PowerShell and cmd text in a command can do.
type Analysis struct {
	Dir, Home string // as [Absolute] gives them
	FromBash  bool   // the command came from a Bash tool
	AlsoBash  bool   // and bash can parse it
	OnlyBash  bool   // and its text names nothing of Windows
	Calls     []Call
	Deletes   []Delete
	Formats   []Format
	Native    []Native
	Doubts    []shell.Doubt
	// Lost is set when something runs text that could not be followed. Any of Data may then be a command.
	Lost bool
	Data []string
	Work int // as in [shell.Analysis]
}

// The prices of work, whose steps are those of package shell.
const (
	bytesAStep = 64 // that are copied
	callSteps  = 4
)

// exhausted is the panic that ends an analysis at a bound.
type exhausted struct{}

// analyzer holds what all readings of one command share.
type analyzer struct {
	Setting
	windows     *edges.Windows
	result      Analysis
	limit       int // on the work
	functions   map[string]term
	native      strings.Builder // calls that package shell has yet to read
	nativeDirs  []string        // in which the last of them run, in a subshell that is still open
	nativeDepth int
}

// known returns the tables that only text for PowerShell or cmd needs.
func (a *analyzer) known() *edges.WindowsReading { return a.windows.Reading.Get() }

func (a *analyzer) maxWork() int { return a.Edges.Delete.Reading.Budgets.Steps }

// A reader interprets syntax. It is passed by value, so a change to a field holds for what is read below.
type reader struct {
	*analyzer
	*state
	reach          shell.Reach
	depth, nesting int
	// alsoBash is set for text that has been read as bash too, and inLaunch for a payload of such text.
	alsoBash, inLaunch bool
	text               string
}

// Analyze reads a command. For a PowerShell tool, bash is nil. For a Bash tool it is that reading, whose
// calls of pwsh, powershell and cmd are followed. The text is then tried as PowerShell too, since some
// agents report both shells as Bash.
func Analyze(command string, bash *shell.Analysis, setting Setting) *Analysis {
	a := &analyzer{Setting: setting, windows: &setting.Edges.Delete.Windows}
	if a.result.FromBash = bash != nil; bash != nil {
		a.result.Work = bash.Work
	}
	a.limit = (a.result.Work + a.maxWork()) / 2 // the rest is for the native programs
	a.result.Dir = Absolute(a.windows, word.Unknown, "", setting.Dir)
	a.result.Home = Absolute(a.windows, word.Unknown, "", setting.Home)
	r := reader{analyzer: a, reach: shell.Here}
	if len(command) > setting.Edges.MaxCommandBytes {
		r.doubt(shell.Oversize, command)
		return &a.result
	}
	r.bounded(command, func() {
		r.readTool(withoutMarks(command), bash)
		for a.native.Len() > 0 {
			r.readNative()
		}
	})
	return &a.result
}

func (r reader) bounded(command string, read func()) {
	defer func() {
		switch p := recover(); p {
		case nil:
		case exhausted{}:
			r.doubt(shell.TooComplex, command)
			if r.native.Len() > 0 {
				r.analyzeNative()
			}
		default:
			panic(p)
		}
	}()
	read()
}

func (r reader) readTool(command string, bash *shell.Analysis) {
	if bash != nil {
		r.launches(bash, 0)
		r.alsoBash = !slices.ContainsFunc(bash.Doubts, unparsedCommand)
		for _, d := range bash.Doubts {
			if !unparsedCommand(d) {
				r.result.Doubts = append(r.result.Doubts, d)
			}
		}
	}
	// Past an escaped quote the two shells disagree on what is data, and bash is believed unless it would
	// itself run a command of Windows.
	r.result.AlsoBash, r.result.OnlyBash = r.alsoBash, r.alsoBash && !mayBeWindows(r.Edges, command)
	if r.result.OnlyBash || r.alsoBash && strings.Contains(command, `\"`) && !slices.ContainsFunc(bash.Calls, r.isWindowsCall) {
		return
	}
	if r.alsoBash { // which has read the native programs
		r.limit = r.maxWork()
	}
	list, cause := r.parse(command)
	if r.alsoBash && cause == shell.Unparseable {
		return
	}
	r.state, r.text = &state{dirs: []string{r.result.Dir}}, command
	if r.list(list); cause != 0 {
		r.doubt(cause, command)
	}
}

// mayBeWindows reports whether text that bash can parse is worth a reading as PowerShell too.
func mayBeWindows(e *edges.Edges, text string) bool {
	w, format := &e.Delete.Windows, &e.Intrinsic.Mkfs.Windows
	for text := range rawtext.Words(text) {
		if len(text) < 2 {
			continue
		}
		name, _, _ := strings.Cut(text, "/")
		if hasDrive(text) || strings.Contains(text, "$env:") || w.RecurseUnlikeUnix.Has(text) || e.MayName(name) && w.Commands.Has(name) {
			return true
		}
		name = rawtext.Program(text)
		if e.MayName(name) && (name != "rm" && w.Cmdlets.Has(name) || w.IsShell(name) || w.Mirrors[name] != nil || format.Cmdlets.Has(name)) {
			return true
		}
	}
	return false
}

func (a *analyzer) isWindowsCall(c shell.Call) bool {
	w, name := a.windows, rawtext.Program(c.Name)
	return name != "rm" && w.Cmdlets.Has(name) || w.Mirrors[name] != nil || formats(a.Edges, name, c.Args)
}

func unparsedCommand(d shell.Doubt) bool { return d.Depth == 0 && d.Cause == shell.Unparseable }

// withoutMarks keeps the command's own bytes from being taken for marks.
func withoutMarks(text string) string {
	if word.Exact(text) && !strings.Contains(text, "\x00") && utf8.ValidString(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == 0 || word.IsMark(r) {
			return rune(word.Unknown[0])
		}
		return r
	}, text)
}

// payload reads text as PowerShell, one level deeper.
func (r reader) payload(text string) {
	r, ok := r.inPayload(text)
	if !ok {
		return
	}
	list, cause := r.parse(text)
	if r.list(list); cause != 0 {
		r.doubt(cause, text)
	}
}

// inPayload returns the reader for a payload, and false past the published depth.
func (r reader) inPayload(text string) (reader, bool) {
	r.spend(1 + len(text)/8)
	r.result.Lost = r.result.Lost || !word.Known(text) && !r.inLaunch
	if r.depth, r.text = r.depth+1, text; r.depth > r.Edges.ReparseDepth {
		r.doubt(shell.TooDeep, text)
		return r, false
	}
	return r, true
}

func (r reader) doubt(cause shell.Cause, text string) {
	if !r.inLaunch {
		r.result.Doubts = append(r.result.Doubts, shell.Doubt{Site: r.site(), Cause: cause, Text: text})
	}
}

func (r reader) site() shell.Site { return shell.Site{Depth: r.depth, Reach: r.reach} }

func (a *analyzer) spend(steps int) {
	if a.result.Work += steps; a.result.Work > a.limit {
		panic(exhausted{})
	}
}

// deeper returns the reader for one more level of nesting.
func (r reader) deeper() reader {
	r.spend(1)
	if r.nesting++; r.nesting > r.windows.Limits.CallNesting {
		panic(exhausted{})
	}
	return r
}
