package audit

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	sh "mvdan.cc/sh/v3/syntax"
)

// maxScript is the size of the longest command or wrapper script that is read as shell.
const maxScript = 32 << 10

func parseShell(text string) (*sh.File, error) {
	return sh.NewParser(sh.Variant(sh.LangBash)).Parse(strings.NewReader(text), "")
}

// variables are those whose values are known. Any other makes a word unknown.
type variables map[string]string

// variablesOf returns what the client is sure to give a hook.
func (s *agentAudit) variablesOf(h *hook) variables {
	v := variables{"HOME": s.Home}
	if s.Project != "" {
		for _, name := range s.Agent.ProjectVariables {
			v[name] = s.Project
		}
		if top := s.ProjectFolders()[0]; s.Exists(top + "/.git") {
			v[workTreeTop] = top
		}
	}
	maps.Copy(v, s.Env)
	for _, name := range s.Agent.PluginVariables {
		if h.File.Plugin != "" {
			v[name] = h.File.Plugin
		}
	}
	maps.Copy(v, h.Env)
	return v
}

func (v variables) Get(name string) expand.Variable {
	value, ok := v[name]
	if name == "IFS" {
		return expand.Variable{Set: true, Kind: expand.String, Str: " \t\n"}
	}
	return expand.Variable{Set: ok, Kind: expand.String, Str: value}
}

func (v variables) Each(func(string, expand.Variable) bool) {}

// maxParts and maxValue bound what one word can expand to.
const (
	maxParts = 32
	maxValue = 1024
)

// escaped finds a character after a backslash, which is no part of a pattern.
var escaped = regexp.MustCompile(`(?s)\\.`)

// knows reports whether every shell expands the word the same way, without running anything.
func (v variables) knows(parts []sh.WordPart, quoted bool) bool {
	return len(parts) <= maxParts && !slices.ContainsFunc(parts, func(part sh.WordPart) bool {
		switch p := part.(type) {
		case *sh.Lit:
			otherHome := strings.HasPrefix(p.Value, "~") && !homePrefix.MatchString(p.Value)
			return !quoted && p.Value != "[" && (otherHome || strings.ContainsAny(escaped.ReplaceAllString(p.Value, ""), "*?[{"))
		case *sh.SglQuoted:
			return p.Dollar
		case *sh.DblQuoted:
			return p.Dollar || !v.knows(p.Parts, true)
		case *sh.ParamExp:
			if p.Param == nil || p.Excl || p.Length || p.Width || p.Index != nil || p.Slice != nil || p.Repl != nil {
				return true
			}
			return !v.hasPlain(p.Param.Value, quoted) || p.Exp != nil && !v.needsNoDefault(p)
		case *sh.CmdSubst:
			return !asksForWorkTree(p) || !v.hasPlain(workTreeTop, quoted)
		}
		return true
	})
}

// hasPlain reports whether a variable is known, and would not be taken for a pattern.
func (v variables) hasPlain(name string, quoted bool) bool {
	value, ok := v[name]
	return ok && len(value) <= maxValue && (quoted || !strings.ContainsAny(value, "*?["))
}

// fields expands a word as an argument.
func (v variables) fields(word *sh.Word) ([]string, bool) {
	if !v.knows(word.Parts, false) {
		return nil, false
	}
	list, err := expand.Fields(v.config(), word)
	return list, err == nil
}

// single expands a word that gives exactly one argument.
func (v variables) single(word *sh.Word) (string, bool) {
	list, ok := v.fields(word)
	if !ok || len(list) != 1 {
		return "", false
	}
	return list[0], true
}

// assigned expands the right side of an assignment.
func (v variables) assigned(a *sh.Assign) (string, bool) {
	if a.Name == nil || a.Append || a.Naked || a.Index != nil || a.Array != nil || a.Name.Value == "IFS" {
		return "", false
	}
	if a.Value == nil {
		return "", true
	}
	if !v.knows(a.Value.Parts, false) {
		return "", false
	}
	value, err := expand.Literal(v.config(), a.Value)
	return value, err == nil
}

// isAllArguments recognises "$@".
func isAllArguments(word *sh.Word) bool {
	quoted, ok := word.Parts[0].(*sh.DblQuoted)
	if !ok || len(word.Parts) != 1 || len(quoted.Parts) != 1 {
		return false
	}
	p, ok := quoted.Parts[0].(*sh.ParamExp)
	return ok && p.Short && p.Param != nil && p.Param.Value == "@"
}
