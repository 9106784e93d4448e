package powershell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// nativeBytesAStep keeps the text for bash near the size cap, since it is parsed and scanned again.
const nativeBytesAStep = 4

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
	if r.alsoBash {
		return
	}
	if r.reach == shell.Remote {
		line = "ssh host " + quote.Word(line)
	}
	r.nativeDepth = max(r.nativeDepth, r.depth)
	for _, dir := range r.dirs {
		r.spend(1 + (len(line)+len(dir))/nativeBytesAStep)
		switch {
		case dir == r.result.Dir:
			r.native.WriteString("(" + line + ")\n")
		case IsWindows(dir) || dir == "":
			r.native.WriteString("(cd " + word.Unknown + " && " + line + ")\n")
		default:
			r.native.WriteString("(cd " + quote.Word(dir) + " && " + line + ")\n")
		}
	}
}

// pathWord quotes an argument but for its tilde and stars, which PowerShell expands for a program.
func (r reader) pathWord(w string) string {
	if w == "~" || strings.HasPrefix(w, "~/") {
		w = r.result.Home + w[1:]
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
	r.limit = max(r.limit, (bash.Work+shell.MaxWork)/2)
	r.launches(bash, depth)
}

func (a *analyzer) analyzeNative() *shell.Analysis {
	setting, edges := a.Setting.Setting, *a.Edges
	edges.ReparseDepth -= a.nativeDepth
	setting.Edges, setting.Spent = &edges, a.result.Work
	text := a.native.String()
	edges.MaxCommandBytes = len(text) // the cap is for the command as it was written
	a.native.Reset()
	bash := shell.Analyze(text, setting)
	a.result.Native, a.result.Work = append(a.result.Native, Native{text, bash}), bash.Work
	a.result.Doubts = append(a.result.Doubts, bash.Doubts...)
	return bash
}
