package audit

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A rebaser points a command at the audited disk. It changes only the words
// that name a file there which this machine, under a scratch home, would not find.
type rebaser struct {
	*agentAudit
	hook *hook
	// scratchHome is the hook's home during the run.
	scratchHome string
	// depth counts the scripts that are open, and payloads those of "sh -c" so far.
	depth, payloads int
	err             error
}

// homePrefix finds the home folder at the start of a word.
var homePrefix = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})(/|$)`)

// text rebases a command, or a script.
func (r *rebaser) text(text string) string {
	file, err := parseShell(text[:min(len(text), maxScript)])
	if err != nil || len(text) > maxScript {
		return text
	}
	vars := r.variablesOf(r.hook)
	var out strings.Builder
	done, skip := 0, map[*sh.Word]bool{}
	replace := func(word *sh.Word, with string) {
		if start := int(word.Pos().Offset()); start >= done {
			out.WriteString(text[done:start] + probe.Quote(with))
			done = int(word.End().Offset())
		}
	}
	commands, payloads := map[*sh.Word]bool{}, map[*sh.Word]bool{}
	sh.Walk(file, func(node sh.Node) bool {
		switch n := node.(type) {
		case *sh.Redirect:
			skip[n.Word], skip[n.Hdoc] = true, true
		case *sh.CaseItem:
			for _, pattern := range n.Patterns {
				skip[pattern] = true
			}
		case *sh.CallExpr:
			if len(n.Args) > 0 {
				commands[n.Args[0]] = true
			}
			if len(n.Args) > 2 && isShell(n.Args[0].Lit()) && n.Args[1].Lit() == "-c" {
				payloads[n.Args[2]] = true
			}
		case *sh.Word:
			value, ok := vars.single(n)
			inHome := homePrefix.MatchString(strings.ReplaceAll(text[n.Pos().Offset():n.End().Offset()], `"`, ""))
			if !ok || skip[n] {
				return !skip[n]
			}
			if inHome && r.depth > 0 { // a script finds those in the scratch home
				return false
			}
			if moved := r.word(value, commands[n], payloads[n]); moved != value || inHome && r.IsFile(value) {
				replace(n, moved)
			}
			return false
		}
		return true
	})
	return out.String() + text[done:]
}

func (r *rebaser) argv(argv []string) []string {
	moved := slices.Clone(argv)
	for i, word := range argv {
		moved[i] = r.word(word, i == 0, i == 2 && isShell(argv[0]) && argv[1] == "-c")
	}
	return moved
}

func (r *rebaser) word(word string, command, payload bool) string {
	if payload && r.payloads < maxWrappers {
		r.payloads++
		return r.text(word)
	}
	if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "-") {
		return flag + "=" + r.word(value, false, false)
	}
	p, form := r.resolve(r.hook, word)
	own := r.hook.program != nil && r.hook.program.argv[0] == word
	if own {
		p = r.hook.program.path
	}
	at, err := r.Locate(p)
	switch {
	case p == "" || isShell(word) || standard(word, "env"):
	case form == searched && (!own || standard(p, word)):
	case err == nil && at.Info.Mode().IsRegular():
		return r.file(p, at)
	case err != nil && (namesGate(p) || command && !standard(p, path.Base(p))):
		return at.Host // so that this machine's own program does not answer for it
	}
	return word
}

// file keeps a link's own name where it can, since a program may go by it.
func (r *rebaser) file(p string, at disk.Place) string {
	if copied := r.script(p); copied != "" {
		return copied
	}
	spelled := r.Host(path.Join(r.Real(path.Dir(p)), path.Base(p)))
	if info, err := os.Stat(spelled); err == nil && os.SameFile(info, at.Info) {
		return spelled
	}
	return at.Host
}

var homeFile = regexp.MustCompile(`(?:~|\$HOME|\$\{HOME\})"?/([\w./-]+)`)

// script puts what a shell script names in the home into the scratch home. If
// the script names other files on the disk, it returns a rebased copy.
func (r *rebaser) script(p string) string {
	text, _, err := r.Read(p, maxScript)
	if err != nil || r.depth == maxWrappers || !shellShebang.Match(text) && path.Ext(p) != ".sh" {
		return ""
	}
	for _, named := range homeFile.FindAllStringSubmatch(string(text), -1) {
		r.provide(named[1])
	}
	if r.IsThisMachine() {
		return ""
	}
	r.depth++
	moved := r.text(string(text))
	if r.depth--; moved == string(text) {
		return ""
	}
	dir, err := os.MkdirTemp(filepath.Dir(r.scratchHome), "script-")
	copied := filepath.Join(dir, path.Base(p))
	if err == nil {
		err = os.WriteFile(copied, []byte(moved), 0o700)
	}
	r.err = errors.Join(r.err, err)
	return copied
}

// provide copies a file of the home to the scratch home, so that a hook which
// writes to it changes nothing. A program is linked, and keeps its neighbours.
func (r *rebaser) provide(name string) {
	at, err := r.Locate(path.Join(r.Home, name))
	target := filepath.Join(r.scratchHome, name)
	if _, there := os.Lstat(target); err != nil || there == nil || !at.Info.Mode().IsRegular() || !filepath.IsLocal(name) {
		return
	}
	if err = os.MkdirAll(filepath.Dir(target), 0o700); err == nil && at.Info.Mode()&0o111 != 0 {
		err = os.Symlink(at.Host, target)
	} else if text, _, unread := r.Read(at.Path, agents.MaxFile); err == nil && unread == nil {
		err = os.WriteFile(target, text, 0o600)
	}
	r.err = errors.Join(r.err, err)
}
