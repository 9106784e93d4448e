package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// sameInZsh reports whether the reading just made as bash is also that of zsh. It is so for lists, subshells and
// pipelines of programs with constant words, which most commands are. Whatever is not listed here is read twice.
func (a *analyzer) sameInZsh(stmts []*syntax.Stmt) bool {
	return !a.builtins && len(a.payloads) == 0 &&
		!slices.ContainsFunc(stmts, func(st *syntax.Stmt) bool { return !plainStatement(st, false, a.Limits.Nesting) })
}

// isSameInZsh reports whether both shells do the same for a builtin, outside a pipeline.
func isSameInZsh(builtin string, args []string) bool {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(strings.TrimLeft(arg, "./"), "..") }) {
		return false // they differ on the way back from a link
	}
	switch builtin {
	case "cd", "exit":
		return len(args) <= 1
	case "pushd":
		return len(args) == 1
	case "popd":
		return len(args) == 0
	}
	return builtin == "set" && slices.Equal(args, []string{"-e"})
}

func plainStatement(st *syntax.Stmt, piped bool, levels int) bool {
	if st.Background || levels < 0 {
		return false
	}
	for _, r := range st.Redirs {
		writes := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.DplOut
		// Zsh sends standard output to a file and down the pipe alike.
		if !writes || piped && (r.N == nil || r.N.Value != "2") || !plainWord(r.Word) {
			return false
		}
	}
	switch cmd := st.Cmd.(type) {
	case *syntax.CallExpr:
		return len(cmd.Assigns) == 0 && !slices.ContainsFunc(cmd.Args, func(w *syntax.Word) bool { return !plainWord(w) })
	case *syntax.Subshell:
		return !slices.ContainsFunc(cmd.Stmts, func(inner *syntax.Stmt) bool { return !plainStatement(inner, piped, levels-1) })
	case *syntax.BinaryCmd:
		piped = piped || isPipe(cmd)
		links := chain(cmd)
		return plainStatement(links[0].X, piped, levels-1) &&
			!slices.ContainsFunc(links, func(link *syntax.BinaryCmd) bool { return !plainStatement(link.Y, piped, levels-1) })
	}
	return false
}

func plainWord(w *syntax.Word) bool {
	for i, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "{}$!") || i == 0 && (part.Value == "-" || strings.HasPrefix(part.Value, "=")) ||
				len(w.Parts) > 1 && strings.Contains(part.Value, "~") {
				return false
			}
		case *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if part.Dollar {
				return false
			}
			for _, inner := range part.Parts {
				if lit, ok := inner.(*syntax.Lit); !ok || strings.Contains(lit.Value, "$") {
					return false
				}
			}
		default:
			return false
		}
	}
	return true
}
