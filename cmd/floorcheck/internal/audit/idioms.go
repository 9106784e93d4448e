package audit

import (
	"io"
	"slices"

	"mvdan.cc/sh/v3/expand"
	sh "mvdan.cc/sh/v3/syntax"
)

// Settings name a script in the project in two more ways than by a plain variable:
// ${CLAUDE_PROJECT_DIR:-.}/script and $(git rev-parse --show-toplevel)/script.

const (
	workTreeFlag = "--show-toplevel"
	// workTreeTop is the key of git's answer among the variables. No shell variable can have this name.
	workTreeTop = "git " + workTreeFlag
)

// needsNoDefault reports whether ${NAME:-default} or ${NAME:?message} gives the variable's own value.
func (v variables) needsNoDefault(p *sh.ParamExp) bool {
	fallsBack := []sh.ParExpOperator{sh.DefaultUnset, sh.DefaultUnsetOrNull, sh.ErrorUnset, sh.ErrorUnsetOrNull}
	return v[p.Param.Value] != "" && slices.Contains(fallsBack, p.Exp.Op)
}

// asksForWorkTree recognises git's question, also with its errors hidden or with "|| pwd" after it.
func asksForWorkTree(c *sh.CmdSubst) bool {
	if len(c.Stmts) != 1 {
		return false
	}
	stmt := c.Stmts[0]
	if either, ok := stmt.Cmd.(*sh.BinaryCmd); ok && either.Op == sh.OrStmt {
		stmt = either.X
	}
	call, ok := stmt.Cmd.(*sh.CallExpr)
	return ok && slices.EqualFunc(call.Args, []string{"git", "rev-parse", workTreeFlag}, func(word *sh.Word, want string) bool { return word.Lit() == want })
}

// config expands words that [variables.knows] has accepted. In those, git's is the only command whose output is used.
func (v variables) config() *expand.Config {
	return &expand.Config{Env: v, CmdSubst: func(output io.Writer, _ *sh.CmdSubst) error {
		_, err := io.WriteString(output, v[workTreeTop])
		return err
	}}
}
