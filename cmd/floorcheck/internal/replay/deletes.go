package replay

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	recursiveFlag = regexp.MustCompile(`^(-[a-zA-Z]*[rR][a-zA-Z]*|--r[a-z]*)$`)
	payloadFlag   = regexp.MustCompile(`^(-[a-z]*c|eval|trap)$`)
	// deleteText finds a recursive delete in a command that does not parse.
	deleteText = regexp.MustCompile(`\bg?rm\s+([^;&|\n]*\s)?(-[a-zA-Z]*[rR]|--r)|\bfind\s.*\s-delete\b`)
	// notRunners have an rm verb of their own, or only print or search for their arguments.
	notRunners = []string{"git", "docker", "podman", "aws", "gsutil", "hadoop", "hdfs", "svn", "echo", "printf", "grep", "rg", "man"}
)

// deletesRecursively reports whether command calls rm with a recursive flag,
// or has find delete its matches. It asks no hook, so that every hook's rate
// has the same denominator.
func deletesRecursively(command string) bool {
	if !strings.Contains(command, "rm") && !strings.Contains(command, "-delete") {
		return false
	}
	file, err := parse(command)
	if err != nil {
		return deleteText.MatchString(command)
	}
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && callDeletes(literals(call.Args)) {
			found = true
		}
		return !found
	})
	return found
}

func callDeletes(words []string) bool {
	if slices.Contains(notRunners, path.Base(words[0])) {
		return false
	}
	underFind := false
	for i, word := range words {
		switch name := path.Base(word); {
		case name == "find":
			underFind = true
		case underFind && word == "-delete":
			return true
		case name == "rm" || name == "grm":
			return underFind || slices.ContainsFunc(words[i+1:], recursiveFlag.MatchString)
		case i > 0 && payloadFlag.MatchString(words[i-1]) && deleteText.MatchString(word):
			return true
		}
	}
	return false
}

// literals gives the constant text of each word.
func literals(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		var text strings.Builder
		syntax.Walk(word, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Lit:
				text.WriteString(strings.ReplaceAll(node.Value, `\`, ""))
			case *syntax.SglQuoted:
				text.WriteString(node.Value)
			case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp:
				return false
			}
			return true
		})
		texts[i] = text.String()
	}
	return texts
}
