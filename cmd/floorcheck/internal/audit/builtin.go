package audit

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

var (
	harmlessOptions = regexp.MustCompile(`^-[eu]*(o pipefail)?( -[eu]*(o pipefail)?)*$`)
	// plainFormat is a format with which printf neither fails nor assigns.
	plainFormat = regexp.MustCompile(`^([^%-]|%s)([^%]|%[s%])*$`)
	assignment  = regexp.MustCompile(`(?s)^(\w+)=(.*)`)
)

// unfollowed are built-in commands that change what follows them.
var unfollowed = strings.Fields(". source eval cd trap read return shift unset alias wait ulimit umask kill builtin hash type break continue")

func (t *trace) builtin(argv []string, vars variables) {
	switch name, args := argv[0], argv[1:]; {
	case name == "true" || name == ":" || name == "false":
		t.status = statusOf(name != "false")
	case name == "echo" || name == "printf":
		t.written[t.out] = t.written[t.out] || strings.TrimSpace(strings.Join(args, "")) != ""
		t.guessed = t.guessed || t.out == clientStdout || strings.ContainsAny(strings.Join(args, ""), "{") // it may be a reply in JSON
		t.guessed = t.guessed || name == "printf" && (len(args) == 0 || !plainFormat.MatchString(args[0]))
		t.status = 0
	case name == "exit":
		t.leave(args)
	case name == "set":
		options := strings.Join(args, " ")
		t.lost, t.status = !harmlessOptions.MatchString(options) || len(t.scripts) == 0, 0
		t.errexit = t.errexit || strings.Contains(strings.ReplaceAll(options, "pipefail", ""), "e")
	case name == "test":
		t.condition(args)
	case name == "[" && slices.Index(args, "]") == len(args)-1 && len(args) > 0:
		t.condition(args[:len(args)-1])
	case name == "command" && len(args) == 2 && args[0] == "-v":
		t.condition([]string{"-x", args[1]})
		t.written[t.out] = t.written[t.out] || t.status == 0
	case (name == "exec" || name == "command") && len(args) > 0 && !strings.HasPrefix(args[0], "-"):
		t.start(args, vars)
		t.exited = name == "exec"
	case name == "exec" || name == "command" || name == "[" || slices.Contains(unfollowed, name):
		t.lost = true
	default:
		t.start(argv, vars)
	}
}

func (t *trace) leave(args []string) {
	if t.exited = true; len(args) > 0 {
		code, err := strconv.ParseUint(args[0], 10, 8)
		t.status, t.lost = int(code), err != nil || len(args) > 1
	}
}

func (t *trace) condition(args []string) {
	switch {
	case len(args) == 3 && args[0] == "!":
		t.condition(args[1:])
		t.status = statusOf(t.status != 0)
	case len(args) == 2 && slices.Contains([]string{"-x", "-f", "-e"}, args[0]):
		p, form := t.resolve(t.hook, args[1])
		at, err := t.Locate(p)
		found := err == nil && p != t.gone && (args[0] != "-x" || t.Executable(at.Info)) && (args[0] != "-f" || at.Info.Mode().IsRegular())
		if t.status, t.guessed = statusOf(found), t.guessed || form != absolute || err != nil && !disk.Absent(err); !found {
			t.sought = args[1]
		}
	case len(args) == 3 && slices.Contains([]string{"=", "-eq", "!=", "-ne"}, args[1]):
		t.status = statusOf((args[0] == args[2]) == (args[1] == "=" || args[1] == "-eq"))
		t.guessed = t.guessed || !isCode(args[0]) || !isCode(args[2])
	default:
		t.lost = true
	}
}

func isCode(text string) bool {
	n, err := strconv.Atoi(text)
	return err == nil && strconv.Itoa(n) == text
}

// standard reports whether a command is one of these programs of the system.
func standard(command string, names ...string) bool {
	return slices.Contains(names, path.Base(command)) && slices.Contains([]string{".", "/bin", "/usr/bin"}, path.Dir(command)) && !strings.HasPrefix(command, ".")
}

func isShell(command string) bool { return standard(command, "sh", "bash", "dash") }

var (
	interpreter  = regexp.MustCompile(`^(python[\d.]*|node|ruby|perl|bash|sh|dash|zsh|pwsh)$`)
	shellShebang = regexp.MustCompile(`^#! ?(?:/usr)?/bin/(?:(?:ba|da)?sh( -e| -eu)?|env (?:ba)?sh)\n`)
)

const maxWrappers = 4

// start follows the start of a program.
func (t *trace) start(argv []string, vars variables) {
	c := call{argv: argv, vars: vars, streams: t.streams}
	if _, ownPath := vars["PATH"]; ownPath && !strings.Contains(argv[0], "/") {
		t.guessed = true // even "sh" may be something else
	}
	switch {
	case standard(argv[0], "env"):
		t.env(argv[1:], vars)
		return
	case isShell(argv[0]) && len(argv) == 3 && argv[1] == "-c" && t.steps < maxSteps:
		t.child(argv[2], nil, vars, false)
		return
	case interpreter.MatchString(path.Base(argv[0])) && len(argv) > 1 && !strings.HasPrefix(argv[1], "-"):
		c.interpreter, c.argv = argv[0], argv[1:]
	}
	if t.lost = t.call != nil; t.lost || t.enter(c) {
		return
	}
	c.vars = maps.Clone(vars)
	t.call, t.status = &c, t.exit
	if t.exit != 0 {
		t.written[t.err] = true
	}
}

func (t *trace) env(argv []string, vars variables) {
	vars = maps.Clone(vars)
	for ; len(argv) > 0 && assignment.MatchString(argv[0]); argv = argv[1:] {
		parts := assignment.FindStringSubmatch(argv[0])
		vars[parts[1]] = parts[2]
	}
	if t.lost = len(argv) == 0 || strings.HasPrefix(argv[0], "-"); !t.lost {
		t.start(argv, vars)
	}
}

// enter reads on into a shell script. One that has the gate's own name stands in its place, and is no wrapper.
func (t *trace) enter(c call) bool {
	p, _ := t.resolve(t.hook, c.argv[0])
	if !t.follow || namesGate(p) || len(t.scripts) == maxWrappers {
		return false
	}
	text, at, err := t.Read(p, maxScript)
	shebang := shellShebang.FindSubmatch(text)
	if err != nil || !isShell(c.interpreter) && (c.interpreter != "" || shebang == nil) {
		return false
	}
	t.all.gather(at, asScript)
	t.scripts = append(t.scripts, c)
	t.child(string(text), c.argv[1:], c.vars, c.interpreter == "" && len(shebang[1]) > 0)
	return true
}

// child follows a new shell. Which of this one's own variables it inherits is not tracked, so it may use none of them.
func (t *trace) child(text string, arguments []string, vars variables, errexit bool) {
	inherited, given := variables{}, t.variablesOf(t.hook)
	for name, value := range vars {
		if given[name] == value || steering(name) || name == "PATH" || strings.HasPrefix(name, "XDG_") {
			inherited[name] = value
		}
	}
	outer := t.frame
	t.frame = frame{streams: t.streams, vars: inherited, arguments: arguments, errexit: errexit}
	t.source(text)
	outer.status = t.status
	t.frame = outer
}

// steering reports whether a variable can change what code a hook runs, or what the gate protects.
func steering(name string) bool {
	return strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_") || strings.HasPrefix(name, "BASH_") ||
		slices.Contains([]string{"HOME", "TMPDIR", "ENV", "SHELLOPTS", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SHELL_PREFIX"}, name)
}

// directArgv fills in the placeholders of a hook that is started without a shell.
func (s *agentAudit) directArgv(h *hook) []string {
	var pairs []string
	for name, value := range s.variablesOf(h) {
		if name == "CLAUDE_PROJECT_DIR" || name == "CLAUDE_PLUGIN_ROOT" {
			pairs = append(pairs, "${"+name+"}", value)
		}
	}
	argv, placeholders := append([]string{h.Command}, h.Args...), strings.NewReplacer(pairs...)
	for i := range argv {
		argv[i] = placeholders.Replace(argv[i])
	}
	return argv
}
