package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A match says whether a matcher selects a tool.
type match int

const (
	misses   match = iota + 1
	mayMatch       // the matcher cannot be evaluated here
	matches
)

func matchIf(selected bool) match {
	if selected {
		return matches
	}
	return misses
}

// A matchRule is how an agent reads a matcher.
type matchRule func(matcher, tool string) match

func matchesAll(matcher string) bool { return matcher == "" || matcher == "*" }

// patterns holds this package's own expressions, each compiled when it is first used.
var patterns sync.Map

func compiled(expression string) *regexp.Regexp {
	pattern, ok := patterns.Load(expression)
	if !ok {
		pattern, _ = patterns.LoadOrStore(expression, regexp.MustCompile(expression))
	}
	return pattern.(*regexp.Regexp)
}

// found searches text with a regular expression. One that does not compile finds nothing.
func found(expression, text string) bool {
	ok, _ := regexp.MatchString(expression, text)
	return ok
}

// javaScriptMatch takes an unanchored JavaScript expression.
func javaScriptMatch(matcher, tool string) match {
	switch {
	case matchesAll(matcher):
		return matches
	case invalidInJavaScript(matcher):
		return misses
	case differsInGo(matcher):
		return mayMatch
	}
	return matchIf(found(matcher, tool))
}

func invalidInJavaScript(expression string) bool {
	_, err := regexp.Compile(expression)
	const inlineFlags = `\(\?[a-zA-Z-]+\)|\(\?P`
	return found(inlineFlags, expression) || err != nil && !differsInGo(expression)
}

// differsInGo finds lookaround, rare escapes and classes that Go and JavaScript read differently.
func differsInGo(expression string) bool {
	return found(`\(\?[^:]|\\[^wWdDsSbB\W]|\[\[:|\[\^?\]`, expression)
}

// namesOrJavaScript takes a list of exact names, or else an unanchored JavaScript expression.
func namesOrJavaScript(matcher, tool string) match {
	if !found(`^[\w|, -]+$`, matcher) {
		return javaScriptMatch(matcher, tool)
	}
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
	return matchIf(slices.ContainsFunc(names, func(name string) bool { return strings.TrimSpace(name) == tool }))
}

// selectBy holds the hook's matcher against the agent's shell tool. The others are shell tools that are not always on.
func (h *Hook) selectBy(rule matchRule, shell string, others ...string) {
	h.rule, h.otherShells = rule, others
	fix := "Name " + strings.Join(append([]string{shell}, others...), "|") + " in the matcher, or leave the matcher out."
	switch h.match(shell) {
	case matches:
		h.MeantForShell = true
	case mayMatch:
		h.MeantForShell = true
		h.Note(Inconclusive, "hook.matcher", "The matcher uses syntax that cannot be evaluated here, so it may miss the shell tool "+shell+".", fix)
	case misses:
		h.MissesShell, h.MeantForShell = true, found(`(?i)^\W*(.*\|)?\s*(bash|shell|run_shell_command|exec_command)\b`, textAt(h.matcher))
		h.Note(Failed, "hook.matcher", "The matcher misses the shell tool "+shell+", so the hook never sees a command.", fix)
	}
}

func (h *Hook) match(tool string) match {
	matcher, isText := h.matcher.(string)
	if h.rule == nil || !isText && h.matcher != nil {
		return misses
	}
	return h.rule(matcher, tool)
}

// Sees reports whether the hook is sure to be called for a tool.
func (h *Hook) Sees(tool string) bool { return h.match(tool) == matches }
