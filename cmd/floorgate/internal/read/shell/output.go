package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A stream collects the standard output of commands, where something reads it. Text that may not be written
// is followed by an unknown line: a shell that reads the stream is taken to run it, and a word made of the
// stream is unknown.
type stream struct {
	text   strings.Builder
	maybe  int // conditions that were already entered when it was opened
	branch int // the further condition under which the last text was written, or zero
	noted  int // bytes that have been recorded as data
}

const unknownLine = "\n" + word.Unknown + "\n"

func (s *stream) String() string {
	if s.branch != 0 {
		return s.text.String() + unknownLine
	}
	return s.text.String()
}

func (s *stream) write(text string, branch int) {
	if s.branch != 0 && s.branch != branch {
		s.text.WriteString(unknownLine)
	}
	s.text.WriteString(text)
	s.branch = branch
}

// alternatives returns the first few texts that were written under a condition. Each may be the whole output.
func (r reader) alternatives(text string) []string {
	parts := strings.SplitN(text, unknownLine, r.Limits.Outputs+1)
	return parts[:len(parts)-1]
}

func (r reader) capturing() reader {
	r.out = &stream{maybe: r.maybe}
	return r
}

// emit writes one of the texts to standard output.
func (r reader) emit(texts ...string) {
	if r.out == nil {
		return
	}
	branch := 0
	if r.maybe > r.out.maybe {
		branch = r.branch
	}
	for _, text := range texts {
		if r.spendOn(text); text == word.Unknown {
			r.out.write(text, 0)
		} else if r.out.write(text, branch); len(texts) > 1 {
			r.out.write(unknownLine, branch)
		}
	}
}

// divert returns the reader for what follows a statement. After one such as exec >file, the output of later
// commands is kept as data.
func (r reader) divert(st *syntax.Stmt) reader {
	if !isBareExec(st.Cmd) || !slices.ContainsFunc(st.Redirs, func(to *syntax.Redirect) bool {
		return strings.Contains(to.Op.String(), ">") && (to.N == nil || to.N.Value == "1")
	}) {
		return r
	}
	r.emit(word.Unknown)
	r = r.capturing()
	r.diverted = append(r.diverted, r.out)
	return r
}

func isBareExec(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}
