package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// A stream is where output ends up.
type stream int

const (
	clientStdout stream = iota + 1
	clientStderr
	nowhere
)

// streams are a command's standard input, output and error.
type streams struct {
	noPayload bool
	out, err  stream
}

// A call is the start of the one program that a hook's command is about.
type call struct {
	argv []string
	// interpreter is set if argv[0] is a script that is handed to one.
	interpreter string
	vars        variables
	streams
}

// A trace follows a hook's command on paper, with a given exit code for its
// program. It runs nothing. It knows the little shell that is written around a
// gate, and at anything else it is lost.
type trace struct {
	*agentAudit
	hook *hook
	// exit is the program's exit code. With gone, the program at that path does not exist.
	exit int
	gone string
	// follow says whether to read on into wrapper scripts.
	follow bool

	frame
	call    *call
	scripts []call // the wrappers that were entered
	// sought is a file that the command looked for and did not find.
	sought string
	// written says which of the client's streams got text.
	written map[stream]bool
	// lost says that the trace stopped, and guessed that it went on past something unknown.
	lost, guessed bool
	steps         int
}

// A frame is the state of one shell process.
type frame struct {
	streams
	vars      variables
	arguments []string
	status    int
	// errexit is "set -e", which does not apply while a status is being tested.
	errexit, testing, exited bool
}

const maxSteps = 2000

// payloadMark ends the here-document in which some agents append the payload to a hook's command.
const payloadMark = "PAYLOAD_OF_THE_AGENT"

func (s *agentAudit) trace(h *hook, exit int, gone string, follow bool) *trace {
	t := &trace{agentAudit: s, hook: h, exit: exit, gone: gone, follow: follow, written: map[stream]bool{}}
	t.frame = frame{streams: streams{out: clientStdout, err: clientStderr}, vars: s.variablesOf(h)}
	switch {
	case h.Args != nil:
		t.start(s.directArgv(h), t.vars)
	case s.Agent.HereDocument:
		t.noPayload = true
		t.source(h.Command + " <<'" + payloadMark + "'\n{}\n" + payloadMark)
	default:
		t.source(h.Command)
	}
	return t
}

// sure reports whether the trace is what a shell would do.
func (t *trace) sure() bool { return !t.lost && !t.guessed }

// reply is what the client makes of the trace's end.
func (t *trace) reply() probe.Reply {
	exit := probe.Exit{Code: t.status}
	if t.written[clientStdout] {
		exit.Stdout = "text"
	}
	if t.written[clientStderr] {
		exit.Stderr = "text"
	}
	return t.withFailureOption(t.hook, t.harness().Score(exit))
}

func (t *trace) source(text string) {
	if t.lost = len(text) > maxScript; t.lost {
		return
	}
	// The parser takes a carriage return for a space, and no shell does.
	t.guessed = t.guessed || strings.ContainsAny(text, "\r\x00")
	// The work tree is another one once the agent enters a nested repository.
	t.guessed = t.guessed || strings.Contains(text, workTreeFlag)
	file, err := parseShell(text)
	if t.lost = err != nil; !t.lost {
		t.list(file.Stmts)
	}
}

func (t *trace) list(stmts []*sh.Stmt) {
	for _, stmt := range stmts {
		t.statement(stmt)
	}
}

func (t *trace) statement(stmt *sh.Stmt) {
	if t.steps++; t.steps > maxSteps || stmt.Coprocess {
		t.lost = true
	}
	if t.lost || t.exited {
		return
	}
	t.vars["?"] = strconv.Itoa(t.status)
	outer := t.streams
	for _, r := range stmt.Redirs {
		t.redirect(r)
	}
	switch {
	case t.lost:
	case stmt.Background:
		t.subshell(func() { t.noPayload = true; t.command(stmt.Cmd) })
		t.status = 0
	case stmt.Negated:
		if t.test(func() { t.command(stmt.Cmd) }); !t.exited {
			t.status = statusOf(t.status != 0)
		}
	default:
		t.command(stmt.Cmd)
	}
	t.streams = outer
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}

func (t *trace) command(cmd sh.Command) {
	switch c := cmd.(type) {
	case *sh.CallExpr:
		t.simple(c)
		t.stopOnError()
	case *sh.Subshell:
		t.subshell(func() { t.list(c.Stmts) })
		t.stopOnError()
	case *sh.Block:
		t.list(c.Stmts)
	case *sh.BinaryCmd:
		t.binary(c)
	case *sh.IfClause:
		t.branch(c)
	case *sh.DeclClause:
		t.lost = c.Variant.Value != "export" || len(c.Assigns) > 0 || !t.assign(t.vars, c.Args)
		t.status = 0
	default:
		t.lost = true
	}
}

func (t *trace) stopOnError() { t.exited = t.exited || t.errexit && !t.testing && t.status != 0 }

func (t *trace) test(run func()) {
	outer := t.testing
	t.testing = true
	run()
	t.testing = outer
}

// subshell goes on past what it cannot follow once the program has been called, since a subshell cannot end its parent.
func (t *trace) subshell(run func()) {
	outer, called := t.frame, t.call != nil
	t.vars = maps.Clone(t.vars)
	run()
	if t.lost && called {
		t.lost, t.guessed = false, true
	}
	outer.status = t.status
	t.frame = outer
}

func (t *trace) binary(c *sh.BinaryCmd) {
	if c.Op == sh.AndStmt || c.Op == sh.OrStmt {
		if t.test(func() { t.statement(c.X) }); (t.status == 0) == (c.Op == sh.AndStmt) {
			t.statement(c.Y)
		}
		return
	}
	// A pipe into one of these ends with their status, which is zero.
	sink, ok := c.Y.Cmd.(*sh.CallExpr)
	if !ok || len(sink.Args) == 0 || !slices.Contains([]string{"tee", "cat", "logger", "head", "tail"}, sink.Args[0].Lit()) {
		t.lost = true
		return
	}
	t.subshell(func() { t.statement(c.X) })
	t.status = 0
	if len(t.scripts) > 0 || t.call == nil { // a script may have set pipefail
		t.guessed = true
	}
	if t.call != nil {
		t.call.out = nowhere
	}
}

func (t *trace) branch(c *sh.IfClause) {
	for ; c != nil && !t.lost; c = c.Else {
		if t.test(func() { t.list(c.Cond) }); t.exited {
			return
		}
		if t.status == 0 || len(c.Cond) == 0 {
			t.list(c.Then)
			return
		}
	}
	t.status = 0
}

func (t *trace) redirect(r *sh.Redirect) {
	target, known := t.vars.single(r.Word)
	fd := &t.out
	if r.N != nil && r.N.Value == "2" {
		fd = &t.err
	}
	switch {
	case !known || r.N != nil && r.N.Value != "1" && r.N.Value != "2":
		t.lost = true
	case r.Op == sh.Hdoc && target == payloadMark:
		t.noPayload = false
	case r.Op == sh.RdrIn && r.N == nil:
		t.noPayload = true
	case r.Op == sh.DplOut && target == "1":
		*fd = t.out
	case r.Op == sh.DplOut && target == "2":
		*fd = t.err
	case r.Op == sh.RdrOut || r.Op == sh.AppOut:
		*fd = nowhere
		t.guessed = t.guessed || target != "/dev/null" // a file may fail to open
	default:
		t.lost = true
	}
}

func (t *trace) assign(into variables, assigns []*sh.Assign) bool {
	for _, a := range assigns {
		value, ok := into.assigned(a)
		if !ok {
			return false
		}
		into[a.Name.Value] = value
	}
	return true
}

func (t *trace) simple(c *sh.CallExpr) {
	var argv []string
	for _, word := range c.Args {
		list, ok := t.vars.fields(word)
		if isAllArguments(word) {
			list, ok = t.arguments, true
		}
		if argv = append(argv, list...); !ok || len(argv) > maxSteps {
			t.lost = true
			return
		}
	}
	vars := t.vars
	if len(argv) > 0 {
		vars = maps.Clone(vars)
	}
	switch {
	case !t.assign(vars, c.Assigns):
		t.lost = true
	case len(argv) == 0:
		t.status = 0
	default:
		t.builtin(argv, vars)
	}
}
