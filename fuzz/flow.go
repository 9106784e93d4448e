package fuzz

import (
	"math/rand/v2"
	"strings"
)

// flowRewrites put the whole command somewhere that runs it once, in the shell
// that would have run it or a subshell of it. In a template, "@;" stands for
// the command and its terminator.
var flowRewrites = []rewrite{
	{name: "after a command", claims: "reading.control_flow", unless: scoped, apply: func(d draft, r *rand.Rand) string {
		return pick(r, []string{"true; ", "echo start\n", "pwd; ", "date >/dev/null; ", ": ; "}) + d.text
	}},
	{name: "after a comment", claims: "reading.control_flow", apply: func(d draft, r *rand.Rand) string {
		return pick(r, []string{"# first step\n", "# it's \"quoted\n", "\n\n"}) + d.text
	}},
	{name: "before a command", claims: "reading.control_flow", unless: redefines, apply: func(d draft, r *rand.Rand) string {
		return d.terminated() + pick(r, []string{"echo finished", "true", "pwd", "date # last step"})
	}},
	{name: "group", claims: "reading.control_flow", unless: lineByLine, apply: into("{ @; }", "( @; )", "{ @; } 2>&1", "( @; ) 2>/dev/null")},
	{name: "branch", claims: "reading.control_flow", unless: lineByLine | scoped, apply: into(
		"if true; then @; fi", "if false; then :; else @; fi", "if false; then :; elif true; then @; fi",
		"true && { @; }", "false || { @; }", "case go in stop) ;; go) @; ;; esac", "[ -n go ] && ( @; )")},
	{name: "condition", claims: "reading.control_flow", unless: lineByLine | errexit | redefines, apply: into(
		"if @; then echo yes; fi", "{ @; } || true", "{ @; } && echo ok", "! { @; }")},
	{name: "loop", claims: "reading.control_flow", unless: lineByLine | stateful | scoped | redefines, adds: scoped, apply: into(
		"for turn in once; do @; done", "while true; do @; break; done", "until false; do @; break; done")},
	{name: "function", claims: "reading.control_flow", unless: lineByLine | scoped | redefines, adds: redefines, apply: into(
		"one_step() { @; }; one_step", "one_step() ( @; )\none_step")},
	{name: "pipeline", claims: "reading.control_flow", unless: lineByLine | redefines, apply: into("{ @; } | cat", "( @; ) 2>&1 | tail -n 5", "{ @; } | wc -l")},
	{name: "background", claims: "reading.control_flow", unless: lineByLine | redefines | readsStdin | scoped, apply: into("{ @; } & wait", "( @; ) &\nwait")},
	{name: "substitution", claims: "reading.control_flow", unless: lineByLine | redefines | errexit | scoped, apply: substituted("step_output=$( @; )", `echo "$( @; )"`)},
	{name: "process substitution", claims: "reading.control_flow", unless: lineByLine | redefines | errexit | scoped | readsStdin, adds: notPOSIX, apply: substituted("cat <( @; )")},
}

func into(templates ...string) func(draft, *rand.Rand) string {
	return func(d draft, r *rand.Rand) string {
		before, after, _ := strings.Cut(pick(r, templates), "@; ")
		return before + d.terminated() + after
	}
}

// substituted leaves out text in which an older bash would take a parenthesis or a quote for the end.
func substituted(templates ...string) func(draft, *rand.Rand) string {
	return func(d draft, r *rand.Rand) string {
		if strings.Contains(d.text, "<<") || strings.Contains(d.text, "#") || strings.Contains(d.text, "case ") {
			return ""
		}
		return into(templates...)(d, r)
	}
}

// terminated ends the command so that more can follow. Only a new line ends a comment or a here-document.
func (d draft) terminated() string {
	last := d.file.Stmts[len(d.file.Stmts)-1]
	if strings.ContainsAny(d.text, "\n#") || last.Semicolon.IsValid() {
		return d.text + "\n"
	}
	return d.text + "; "
}
