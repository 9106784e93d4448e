package audit

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

var referenceFile = regexp.MustCompile(`(?i)^` + agents.GateName + `([-_.](v?\d+|darwin|linux|windows|amd64|arm64|universal|exe))*$`)

func namesGate(p string) bool { return referenceFile.MatchString(path.Base(disk.Slashed(p))) }

// A programFile is a program's bytes, read once.
type programFile struct {
	place    disk.Place
	contents []byte
	digest   string
	// gate is nil if err says why it carries no edges.
	gate *verify.Gate
	err  error
}

func (a *auditor) programFile(p string) *programFile {
	real := a.Real(p)
	if f := a.programFiles[real]; f != nil {
		return f
	}
	f := &programFile{}
	if f.contents, f.place, f.err = a.Read(p, verify.MaxBinary); f.err != nil {
		f.contents = nil
	} else {
		digest := digestOf(f.contents)
		f.digest = cmp.Or(f.place.Original, digest)
		f.gate, f.err = a.options.gates.constants(digest+path.Ext(p), func() (*verify.Gate, error) { return a.readGate(p, f.contents) })
	}
	a.programFiles[real] = f
	return f
}

// readGate looks into a script only for a page that was given and has edges. The built-in page is about a binary.
func (a *auditor) readGate(p string, contents []byte) (*verify.Gate, error) {
	if a.wantsEdges() {
		return verify.ReadProgram(context.Background(), p, contents, a.options.Page)
	}
	return verify.ReadGate(contents)
}

func (a *auditor) wantsEdges() bool { return a.options.PageGiven && a.options.Page.HasEdges() }

// isBinaryGate reports whether the file is a binary that carries edges.
func (f *programFile) isBinaryGate() bool { return f.gate != nil && !f.gate.Script }

// A program is what a hook really starts.
type program struct {
	*programFile
	call
	path string
	form pathForm
	// named says that it is wired under the reference gate's name.
	named bool
	// wrapped says that a script stands between the hook and it.
	wrapped bool
}

// A pathForm is how a command names its program.
type pathForm int

const (
	absolute pathForm = iota + 1
	relative          // to a folder that changes
	searched          // on PATH
)

// resolve returns the path that a word names, or "" if there is no telling.
func (s *agentAudit) resolve(h *hook, word string) (string, pathForm) {
	switch word = disk.Slashed(word); {
	case path.IsAbs(word):
		return word, absolute
	case !strings.Contains(word, "/"):
		return s.Find(word), searched
	case h.Dir != "":
		return h.Dir + "/" + word, absolute
	}
	return "", relative
}

// pathOf is resolve without the search of PATH.
func (s *agentAudit) pathOf(h *hook, word string) string {
	if !strings.ContainsAny(word, `/\`) {
		return ""
	}
	p, _ := s.resolve(h, word)
	return p
}

func (s *agentAudit) programOf(h *hook, c call, wrapped bool) *program {
	word := c.argv[0]
	if c.interpreter != "" && !strings.Contains(word, "/") {
		word = "./" + word
	}
	p := &program{call: c, wrapped: wrapped, named: namesGate(word) || h.Name == agents.GateName}
	p.path, p.form = s.resolve(h, word)
	p.programFile = s.all.programFile(p.path)
	return p
}

// identify finds the hook's program, and returns the trace of a refusal by it.
// A wrapper script is the program itself unless it leads to a gate, or to a file that is not there.
func (s *agentAudit) identify(h *hook) (*program, *trace) {
	t := s.trace(h, 2, "", true)
	wrapped := len(t.scripts) > 0
	var inner *program
	if t.call != nil {
		inner = s.programOf(h, *t.call, wrapped)
	} else if t.sought != "" && !t.lost {
		inner = s.programOf(h, call{argv: []string{t.sought}}, wrapped)
	}
	if inner != nil && (inner.gate != nil || namesGate(inner.argv[0])) {
		return inner, t
	}
	if word := s.mentionedGate(h, t.scripts); word != "" {
		t.lost = true
		return s.programOf(h, call{argv: []string{word}}, wrapped), t
	}
	if !wrapped || inner != nil && t.sure() && inner.form == absolute && inner.place.Info == nil && !standard(inner.path, path.Base(inner.path)) {
		return inner, t
	}
	if t = s.trace(h, 2, "", false); t.call == nil {
		return nil, t
	}
	return s.programOf(h, *t.call, false), t
}

// launchers are commands that start or look for the program that they are given.
var launchers = strings.Fields("env exec command timeout gtimeout nice nohup sudo arch caffeinate xargs [ test")

// mentionedGate searches shell text that could not be followed for the reference gate, preferring one that exists.
func (s *agentAudit) mentionedGate(h *hook, scripts []call) string {
	texts := []string{h.Command}
	for _, script := range scripts {
		p, _ := s.resolve(h, script.argv[0])
		text, _, _ := s.Read(p, maxScript)
		texts = append(texts, string(text))
	}
	var found []string
	for _, text := range texts {
		file, err := parseShell(text[:min(len(text), maxScript)])
		if err != nil {
			continue
		}
		vars := s.variablesOf(h)
		sh.Walk(file, func(node sh.Node) bool {
			if c, ok := node.(*sh.CallExpr); ok {
				found = append(found, gateWords(c, vars)...)
			}
			return true
		})
	}
	if i := slices.IndexFunc(found, s.IsFile); i >= 0 || len(found) > 0 {
		return found[max(i, 0)]
	}
	return ""
}

func gateWords(c *sh.CallExpr, vars variables) (found []string) {
	for _, a := range c.Assigns {
		if value, ok := vars.assigned(a); ok {
			vars[a.Name.Value] = value
		}
	}
	for i, word := range c.Args {
		if text, ok := vars.single(word); ok && namesGate(text) && (i == 0 || slices.Contains(launchers, path.Base(c.Args[0].Lit()))) {
			found = append(found, text)
		}
	}
	return found
}
