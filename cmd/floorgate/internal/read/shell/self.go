package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The variables from which a script learns its own path.
var (
	scriptName = key{variable, "0"}
	sourceName = key{variable, "BASH_SOURCE"}
)

// withoutFile is an option of [reader.childShell]: the text is in no file, whatever $0 says.
var withoutFile = key{setting, "without file"}

// namedAs gives a new shell its $0.
func (r reader) namedAs(name string, child state, options []key) state {
	if child = child.with(scriptName, name); r.zsh || slices.Contains(options, withoutFile) || slices.Contains(options, posixShell) {
		return child
	}
	return child.with(sourceName, name)
}

// asFound returns a command with the name that its script sees. One from the search path is in an unknown folder.
func asFound(argv []string) []string {
	if strings.Contains(argv[0], "/") {
		return argv
	}
	return append([]string{word.Unknown + "/" + argv[0]}, argv[1:]...)
}

// inFile reads code that comes from another file than the code around it. Zsh then changes $0, and bash BASH_SOURCE.
func (r reader) inFile(name string, s state, read func(state) outcome) outcome {
	k := sourceName
	if r.zsh {
		k = scriptName
	}
	if slices.Equal(r.get(s, k), []string{name}) {
		return read(s)
	}
	return r.restore(read(s.with(k, name)), s, k)
}

// inFunction reads the body of a function. To zsh, $0 is then the function's name.
func (r reader) inFunction(f *function, caller reader, s state) outcome {
	body := func(s state) outcome { return r.stmt(f.decl.Body, s) }
	if r.zsh || f.source != caller.source {
		return r.inFile(word.Unknown, s, body)
	}
	return body(s)
}

// folderOrFailure returns what $(pwd) or $(cd X && pwd) gives if there is more than one answer, and reports whether c is
// that. Only where the cd fails does the substitution fail, so a guard leaves the folder alone.
func (x *expansion) folderOrFailure(c *syntax.CmdSubst, out *stream) (string, bool) {
	output := out.String()
	folders := x.alternatives(output)
	if len(c.Stmts) != 1 || c.Stmts[0].Negated || len(folders) == 0 || strings.Join(folders, unknownLine)+unknownLine != output {
		return "", false
	}
	last := c.Stmts[0]
	if b, ok := last.Cmd.(*syntax.BinaryCmd); ok && b.Op == syntax.AndStmt && x.isBuiltin(b.X, "cd") {
		last = b.Y
	}
	if !x.isBuiltin(last, "pwd") || len(last.Redirs) > 0 {
		return "", false
	}
	if out.branch != 0 { // the cd may fail
		folders = append(folders, "")
	}
	if folder := x.choose(c, folders...); folder != "" {
		return strings.TrimRight(folder, "\n"), true
	}
	x.failed = true
	return word.Unknown, true
}

// isBuiltin reports whether a statement calls the named builtin, and no function of that name.
func (x *expansion) isBuiltin(st *syntax.Stmt, name string) bool {
	call, ok := st.Cmd.(*syntax.CallExpr)
	return ok && !st.Negated && len(call.Args) > 0 && call.Args[0].Lit() == name && slices.Equal(x.get(x.s, key{definition, name}), emptyValue)
}
