package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// nativeBytesPerStep keeps the text for bash near the size cap, since it is parsed and scanned again.
const nativeBytesPerStep = 4

// addNative writes the call of an ordinary program as bash text, so that the rules for bash hold for it.
func (r reader) addNative(name string, args, input []string) {
	call := "command " + quote.Word(name)
	if len(input) > 0 {
		call = "<<<" + quote.Word(strings.Join(input, "\n")) + " " + call
	}
	words := []string{call}
	for _, arg := range args {
		words = append(words, r.pathWord(arg))
	}
	r.addLine(strings.Join(words, " "))
}

// redirect records the files that output is sent to. $null is none.
func (r reader) redirect(targets []string) {
	for _, target := range targets {
		if target != "" {
			r.addLine(": >" + r.pathWord(target))
		}
	}
}

func (r reader) addLine(line string) {
	if r.alsoBash || len(r.dirs) == 0 {
		return
	}
	if r.runs == effect.Remotely {
		line = "ssh host " + quote.Word(line)
	}
	r.nativeDepth = max(r.nativeDepth, r.depth)
	if !slices.Equal(r.nativeDirs, r.dirs) {
		r.enterDirs()
	}
	r.spend(1 + len(line)/nativeBytesPerStep)
	r.native.WriteString("(" + line + ")\n")
}

// enterDirs starts a subshell in any one of the possible directories, so that a line is written once for all.
func (r reader) enterDirs() {
	var moves []string
	for _, dir := range r.dirs {
		switch r.spend(len(dir) / nativeBytesPerStep / 2); {
		case dir == r.dir:
			moves = append(moves, "true")
		case r.Machine.Windows && winpath.HasDrive(dir), !winpath.IsWindows(dir) && dir != "":
			moves = append(moves, "cd "+quote.Word(dir)+" || exit")
		default:
			moves = append(moves, "cd "+word.Unknown+" || exit")
		}
	}
	r.leaveDirs()
	if len(moves) == 1 {
		r.native.WriteString("(" + moves[0] + "\n")
	} else { // package shell takes every branch for possible
		r.native.WriteString("(case " + word.Unknown + " in\n_) " + strings.Join(moves, ";;\n_) ") + ";;\n*) exit;;\nesac\n")
	}
	r.nativeDirs = r.dirs
}

func (a *analyzer) leaveDirs() {
	if a.nativeDirs != nil {
		a.native.WriteString(")\n")
	}
	a.nativeDirs = nil
}

// pathWord quotes an argument but for its tilde and stars, which PowerShell expands for a program.
func (r reader) pathWord(w string) string {
	if w == "~" || strings.HasPrefix(w, "~/") {
		w = r.home + w[1:]
	}
	if w = word.Literal(w); strings.ContainsAny(w, " \n") {
		return quote.Word(w)
	}
	return strings.ReplaceAll(quote.Word(w), "*", "'*'")
}

// readNative reads the calls gathered so far. They may start PowerShell again, which gathers more.
func (r reader) readNative() {
	depth := r.nativeDepth
	bash := r.analyzeNative()
	r.limit = max(r.limit, (bash.Work+r.maxWork())/2)
	r.launches(bash, depth)
}

func (a *analyzer) analyzeNative() *effect.Effects {
	setting, bounds := a.Setting.Setting, *a.Edges
	bounds.ReparseDepth -= a.nativeDepth
	setting.Edges, setting.Spent = &bounds, a.result.Work
	a.leaveDirs()
	text := a.native.String()
	bounds.MaxCommandBytes = len(text) // the cap is for the command as it was written
	a.native.Reset()
	bash := shell.Analyze(text, setting)
	a.result.Add(bash)
	return bash
}
