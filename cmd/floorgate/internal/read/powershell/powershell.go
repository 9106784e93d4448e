// Package powershell works out what PowerShell and cmd text can delete or format, without running any of it.
//
// It is much smaller than package shell, and follows the same rules: it reports effects, judges nothing, reads no
// file, and bounds its work by counts. Ordinary programs, such as git, are handed to package shell.
package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Setting is what is known before the command starts.
type Setting struct {
	shell.Setting
	Dir, Home string // as the agent gives them, in the form of Unix or of Windows
}

// The prices of work, whose steps are those of package shell.
const (
	bytesPerStep = 64 // that are copied
	callSteps    = 4
)

// exhausted is the panic that ends an analysis at a bound.
type exhausted struct{}

// analyzer holds what all readings of one command share.
type analyzer struct {
	Setting
	windows        *edges.Windows
	dir, home      string // as [winpath.Absolute] gives them
	result         effect.Effects
	data           []string // the strings that unknown code may run
	ranUnknownCode bool
	bashParsed     bool // the command came from a Bash tool, and bash can parse it
	onlyBash       bool // besides, its text names nothing of Windows
	limit          int  // on the work
	functions      map[string]term
	native         strings.Builder // calls that package shell has yet to read
	nativeDirs     []string        // in which the last of them run, in a subshell that is still open
	nativeDepth    int
}

// known returns the tables that only text for PowerShell or cmd needs.
func (a *analyzer) known() *edges.WindowsReading { return a.windows.Reading.Get() }

func (a *analyzer) maxWork() int { return a.Edges.Delete.Reading.Budgets.Steps }

// A reader interprets syntax. It is passed by value, so a change to a field holds for what is read below.
type reader struct {
	*analyzer
	*state
	runs           effect.Condition
	depth, nesting int
	// alsoBash is set for text that has been read as bash too. inLaunch is set inside a pwsh or cmd that such text starts:
	// bash has expanded those arguments already, so its reading of them counts.
	alsoBash, inLaunch bool
	picking            bool // the pipeline so far keeps only some of its items
	fedAll             bool // the input of the command is a listing with no filter
	text               string
}

// Analyze returns the effects of the PowerShell and cmd text in a command. For a PowerShell tool, bash is nil. For a
// Bash tool it holds the effects that package shell found, whose calls of pwsh, powershell and cmd are followed. The
// command is then tried as PowerShell too, since some agents report both shells as Bash.
func Analyze(command string, bash *effect.Effects, setting Setting) *effect.Effects {
	a := &analyzer{Setting: setting, windows: &setting.Edges.Delete.Windows}
	if bash != nil {
		a.result.Work = bash.Work
	}
	a.limit = (a.result.Work + a.maxWork()) / 2 // the rest is for the native programs
	a.dir = winpath.Absolute(a.windows, word.Unknown, "", setting.Dir)
	a.home = winpath.Absolute(a.windows, word.Unknown, "", setting.Home)
	if r := (reader{analyzer: a, runs: effect.Here}); len(command) > setting.Edges.MaxCommandBytes {
		r.unreadable(effect.Oversize, command)
	} else {
		r.bounded(command, func() {
			r.readTool(rawtext.WithoutMarks(command), bash)
			for a.native.Len() > 0 {
				r.readNative()
			}
		})
	}
	a.findCandidates(command)
	return &a.result
}

// findCandidates looks for text that resembles a shape: in the command, in what was not read, and in the strings that
// unknown code may have run.
func (a *analyzer) findCandidates(command string) {
	for i, lost := range a.result.LostTrack {
		switch {
		case lost.Cause == effect.UnknownCode: // of a native program, where package shell has looked
		case a.bashParsed && lost.Text == command: // what it means to bash is known
			a.result.LostTrack[i].LooksLike = a.Scanner.Windows(lost.Text)
		default:
			a.result.LostTrack[i].LooksLike = a.Scanner.Any(lost.Text)
		}
	}
	if a.ranUnknownCode {
		a.result.LostTrack = append(a.result.LostTrack, effect.LostTrack{
			Site: effect.Site{Runs: effect.Here}, Cause: effect.UnknownCode, LooksLike: a.Scanner.Any(strings.Join(a.data, " ")),
		})
	}
	if !a.onlyBash && a.result.Candidate.Shape == "" {
		a.result.Candidate.Shape = a.Scanner.Any(command)
	}
}

// bounded calls read, and stops it where the budget ends.
func (r reader) bounded(command string, read func()) {
	defer func() {
		switch p := recover(); p {
		case nil:
		case exhausted{}:
			r.unreadable(effect.TooComplex, command)
			if r.native.Len() > 0 {
				r.analyzeNative()
			}
		default:
			panic(p)
		}
	}()
	read()
}

func (r reader) readTool(command string, bash *effect.Effects) {
	if bash != nil {
		r.launches(bash, 0)
		r.alsoBash = !slices.ContainsFunc(bash.LostTrack, effect.LostTrack.IsUnparsedCommand)
	}
	// After a backslash and a quote, bash and PowerShell disagree on where the string ends. Bash is believed,
	// unless it would itself run a command of Windows.
	r.bashParsed, r.onlyBash = r.alsoBash, r.alsoBash && !mayBeWindows(r.Edges, command)
	if r.onlyBash || r.alsoBash && strings.Contains(command, `\"`) && !slices.ContainsFunc(bash.Calls, r.isWindowsCall) {
		return
	}
	if r.alsoBash { // bash has read the native programs, so no work is kept for them
		r.limit = r.maxWork()
	}
	list, cause := r.parse(command)
	if r.alsoBash && cause == effect.Unparseable {
		return
	}
	r.state, r.text = &state{dirs: []string{r.dir}}, command
	if r.list(list); cause != 0 {
		r.unreadable(cause, command)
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
		if winpath.HasDrive(text) || strings.Contains(text, "$env:") || w.RecurseUnlikeUnix.Has(text) || e.MayName(name) && w.Commands.Has(name) {
			return true
		}
		name = rawtext.Program(text)
		if e.MayName(name) && (name != "rm" && w.Cmdlets.Has(name) || w.IsShell(name) || w.Mirrors[name] != nil || format.Cmdlets.Has(name)) {
			return true
		}
	}
	return false
}

func (a *analyzer) isWindowsCall(c effect.Call) bool {
	w, name := a.windows, rawtext.Program(c.Name)
	return name != "rm" && w.Cmdlets.Has(name) || w.Mirrors[name] != nil || formats(a.Edges, name, c.Args)
}

// payload reads text as PowerShell, one level deeper.
func (r reader) payload(text string) {
	r, ok := r.inPayload(text)
	if !ok {
		return
	}
	list, cause := r.parse(text)
	if r.list(list); cause != 0 {
		r.unreadable(cause, text)
	}
}

// inPayload returns the reader for a payload, and false past the published depth.
func (r reader) inPayload(text string) (reader, bool) {
	r.spend(1 + len(text)/8)
	r.ranUnknownCode = r.ranUnknownCode || !word.Known(text) && !r.inLaunch
	if r.depth, r.text = r.depth+1, text; r.depth > r.Edges.ReparseDepth {
		r.unreadable(effect.TooDeep, text)
		return r, false
	}
	return r, true
}

// unreadable records text that cannot be read to its end.
func (r reader) unreadable(cause effect.Cause, text string) {
	if !r.inLaunch {
		r.result.LostTrack = append(r.result.LostTrack, effect.LostTrack{Site: r.site(), Cause: cause, Text: text})
	}
}

// site returns where an effect takes place. This package makes every path absolute, so any directory serves.
func (r reader) site() effect.Site {
	return effect.Site{Dirs: []string{"/"}, Depth: int32(r.depth), Runs: r.runs}
}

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
