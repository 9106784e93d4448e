package audit

import (
	"regexp"
	"slices"
	"strings"
)

// A coverage says whether a matcher selects a tool.
type coverage int

const (
	missed coverage = iota + 1
	unclear
	covered
)

func coverageOf(matches bool) coverage {
	if matches {
		return covered
	}
	return missed
}

func matchesAll(matcher string) bool { return matcher == "" || matcher == "*" }

var (
	claudeNames = regexp.MustCompile(`^[\w|, -]+$`)
	codexNames  = regexp.MustCompile(`^[\w|]+$`)
	// inlineFlags is an error in JavaScript, and goOnly is what the two dialects read differently.
	inlineFlags = regexp.MustCompile(`\(\?[a-zA-Z-]+\)|\(\?P`)
	goOnly      = regexp.MustCompile(`\(\?[^:]|\\[^wWdDsSbB\W]|\[\[:|\[\^?\]`)
)

// claudeMatch takes a list of exact names, or else an unanchored JavaScript expression.
func claudeMatch(matcher, tool string) coverage {
	if !claudeNames.MatchString(matcher) {
		return scriptMatch(matcher, tool)
	}
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
	return coverageOf(slices.ContainsFunc(names, func(name string) bool { return strings.TrimSpace(name) == tool }))
}

// codexMatch takes exact names between bars, or else an unanchored Rust expression, whose syntax is Go's.
func codexMatch(matcher, tool string) coverage {
	if matchesAll(matcher) || codexNames.MatchString(matcher) {
		return coverageOf(matchesAll(matcher) || slices.Contains(strings.Split(matcher, "|"), tool))
	}
	matches, _ := regexp.MatchString(matcher, tool) // one that does not compile never fires
	return coverageOf(matches)
}

// scriptMatch takes an unanchored JavaScript expression. One that Go would read differently is unclear.
func scriptMatch(matcher, tool string) coverage {
	switch {
	case matchesAll(matcher):
		return covered
	case inlineFlags.MatchString(matcher):
		return missed
	case goOnly.MatchString(matcher):
		return unclear
	}
	matches, _ := regexp.MatchString(matcher, tool)
	return coverageOf(matches)
}

// anchoredMatch is scriptMatch on the whole name.
func anchoredMatch(matcher, tool string) coverage {
	if matcher == "" {
		return covered
	}
	if matcher == "*" { // not an expression, and not documented to mean anything else
		return unclear
	}
	return scriptMatch("^(?:"+matcher+")$", tool)
}

// match holds the hook's matcher against the client's shell tool and its other ones.
func (h *hook) match(rule func(matcher, tool string) coverage, tool string, others ...string) {
	matcher, ok := h.matcher.(string)
	if !ok && h.matcher != nil {
		h.shell = missed
	} else {
		h.shell = rule(matcher, tool)
	}
	for _, other := range others {
		if rule(matcher, other) != covered {
			h.misses = append(h.misses, other)
		}
	}
	fix := "Name " + strings.Join(append([]string{tool}, others...), "|") + " in the matcher, or leave the matcher out."
	switch h.shell {
	case missed:
		h.note(fault, "hook.matcher", "The matcher misses the shell tool "+tool+", so the hook never sees a command.", fix)
	case unclear:
		h.note(doubt, "hook.matcher", "The matcher uses syntax that floorcheck cannot evaluate, so it may miss the shell tool "+tool+".", fix)
	}
}
