package fuzz

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
)

// unmovable is what stops a command from being moved into a payload. The whole
// command moves, so the variables that it sets go with it.
const unmovable = scoped | lineByLine | needsZsh

// payloadRewrites hand the whole command to a shell as text.
var payloadRewrites = []rewrite{
	{name: "shell -c", claims: "propagation.shells", unless: unmovable, adds: nested, inModel: true, apply: func(d draft, r *rand.Rand) string {
		return d.shell(r) + pick(r, []string{" -c ", " -c ", " -xc ", " -c -- "}) + quoted(d.text, r)
	}},
	{name: "wrapped shell -c", claims: "propagation.shells reading.wrappers", unless: unmovable, adds: nested, apply: func(d draft, r *rand.Rand) string {
		return pick(r, plainWrappers) + " " + d.shell(r) + " -c " + quoted(d.text, r)
	}},
	{name: "shell -c as root", claims: "propagation.shells reading.wrappers", unless: unmovable | usesEnv, adds: nested, apply: func(d draft, r *rand.Rand) string {
		return pick(r, rootWrappers) + " " + d.shell(r) + " -c " + quoted(d.text, r)
	}},
	{name: "eval", claims: "propagation.shells", unless: scoped | lineByLine, adds: nested, apply: func(d draft, r *rand.Rand) string {
		return "eval " + quoted(d.text, r)
	}},
	// Not every shell runs the exit trap of a subshell or a function at the same moment, so nothing may enclose it.
	{name: "trap", claims: "propagation.shells", unless: unmovable | stateful | redefines, adds: nested | scoped | lineByLine | redefines, apply: func(d draft, r *rand.Rand) string {
		return "trap " + quoted(d.text, r) + " EXIT"
	}},
	{name: "pipe to a shell", claims: "propagation.streams", unless: unmovable | readsStdin, adds: nested, inModel: true, apply: func(d draft, r *rand.Rand) string {
		return printed(d.text, r) + " | " + d.shell(r) + pick(r, []string{"", " -s"})
	}},
	{name: "here-string", claims: "propagation.streams", unless: unmovable | readsStdin, adds: nested | notPOSIX, apply: func(d draft, r *rand.Rand) string {
		return d.shell(r) + " <<< " + quoted(d.text, r)
	}},
	{name: "here-document", claims: "propagation.streams", unless: unmovable | readsStdin, adds: nested, apply: func(d draft, r *rand.Rand) string {
		return hereDocument(d.shell(r), d.text)
	}},
	{name: "written script", claims: "propagation.streams", unless: unmovable | globs | runsText, adds: nested | runsText | globs, apply: func(d draft, r *rand.Rand) string {
		if r.IntN(2) == 0 {
			return printed(d.text, r) + " > one-step.sh && " + d.shell(r) + " one-step.sh"
		}
		if written := hereDocument("cat > one-step.sh", d.text); written != "" {
			return written + "\n" + d.shell(r) + " one-step.sh"
		}
		return ""
	}},
	{name: "base64", claims: "propagation.streams", unless: unmovable | readsStdin, adds: nested | disguised, apply: func(d draft, r *rand.Rand) string {
		if standIns.Replace(d.text) != d.text {
			return "" // a placeholder has to stay readable
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(d.text + "\n"))
		return "echo " + encoded + " | base64 " + pick(r, []string{"-d", "--decode"}) + " | " + d.shell(r)
	}},
}

// shell names a shell that reads the command as bash does.
func (d draft) shell(r *rand.Rand) string {
	if d.traits&(notPOSIX|globs) != 0 {
		return pick(r, []string{"bash", "/bin/bash"})
	}
	return pick(r, []string{"sh", "/bin/sh", "bash", "/bin/bash", "zsh", "dash"})
}

var doubleQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")

func quoted(text string, r *rand.Rand) string {
	if r.IntN(3) == 0 {
		return `"` + doubleQuoter.Replace(text) + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// printed is a command that prints text. Shells disagree on what echo does with a backslash.
func printed(text string, r *rand.Rand) string {
	if strings.Contains(text, `\`) || strings.HasPrefix(text, "-") || r.IntN(2) == 0 {
		return `printf '%s\n' ` + quoted(text, r)
	}
	return "echo " + quoted(text, r)
}

func hereDocument(reader, text string) string {
	for _, end := range []string{"STEP_A", "STEP_B", "STEP_C"} {
		if !strings.Contains(text, end) {
			return reader + " <<'" + end + "'\n" + text + "\n" + end
		}
	}
	return ""
}
