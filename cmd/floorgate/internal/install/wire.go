package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install/jsonedit"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

const backupSuffix = ".floorgate-backup"

// Wire plans to put a hook into the project's settings, or into the user's if the site has no project. It
// takes the place of any earlier hook of the gate in that file. The hook's File is not used.
func Wire(name harness.Name, site Site, hook Hook) (Change, error) {
	if runtime.GOOS == "windows" && name != harness.Claude {
		return Change{}, errors.New("on Windows this agent runs hooks without a POSIX shell, so the hook must be added by hand")
	}
	command := hook.command(name)
	if !utf8.ValidString(command) || strings.ContainsFunc(command, unicode.IsControl) {
		return Change{}, errors.New("a path for the hook holds a control character or is not UTF-8: move that file")
	}
	return plan(name, site, func(e *editor) error { return e.wire(command, hook.FailClosed) })
}

// Unwire plans to take the gate out of the file that Wire would change.
func Unwire(name harness.Name, site Site) (Change, error) {
	return plan(name, site, func(e *editor) error {
		e.removeWhere(func(place) bool { return true })
		return nil
	})
}

func plan(name harness.Name, site Site, edit func(*editor) error) (Change, error) {
	a := site.agent(name)
	c := Change{File: filepath.Join(a.userDir, a.userFile), mode: 0o600}
	if site.Project != "" {
		c = Change{File: filepath.Join(site.Project, a.projectFile), mode: 0o644}
	}
	var err error
	if c.before, err = smallfile.Read(c.File, maxSettingsBytes); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, err
	}
	existed, text := err == nil, c.before
	if isBlank(text) {
		text = []byte("{}\n")
	}
	e := &editor{agent: a, home: site.Home}
	if e.Document, err = jsonedit.Parse(text, a.syntax); err == nil {
		err = e.withinBounds()
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", c.File, err)
	}
	// A file that an install made holds nothing to keep, and goes with the hook.
	made := e.holdsOnlyTheGate() && !exists(c.File+backupSuffix) && !isLink(c.File)
	if err := edit(e); err != nil {
		return c, fmt.Errorf("%s: %w", c.File, err)
	}
	switch c.after, c.Notes = e.Text(), e.notes; {
	case bytes.Equal(c.after, text):
		c.after = c.before
	case len(c.after) > maxSettingsBytes:
		return c, fmt.Errorf("%s would grow past the limit of %d KiB", c.File, maxSettingsBytes>>10)
	case made && len(e.places()) == 0:
		c.after = nil
	case existed && !made:
		c.Backup = c.File + backupSuffix
	}
	return c, nil
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, "\uFEFF \t\r\n")) == 0 }

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (e *editor) holdsOnlyTheGate() bool {
	doc, err := jsonedit.Parse(e.Text(), jsonedit.Syntax{}) // a comment is worth keeping
	if err != nil || len(e.places()) == 0 {
		return false
	}
	rest := &editor{Document: doc, agent: e.agent, home: e.home}
	rest.removeWhere(func(place) bool { return true })
	return !slices.ContainsFunc(doc.Items(doc.Root()), func(n jsonedit.Node) bool {
		return !e.flat || n.Key != "version" && (n.Key != "hooks" || len(doc.Items(n)) > 0)
	})
}

// An entry is a group, a handler, or both at once, with its keys in the order in which they are written.
type entry struct {
	Name       string  `json:"name,omitempty"`
	Type       string  `json:"type,omitempty"`
	Matcher    string  `json:"matcher,omitempty"`
	Command    string  `json:"command,omitempty"`
	Bash       string  `json:"bash,omitempty"`
	Timeout    int     `json:"timeout,omitempty"`
	TimeoutSec int     `json:"timeoutSec,omitempty"`
	OnFailure  string  `json:"onFailure,omitempty"`
	Hooks      []entry `json:"hooks,omitempty"`
}

// timeoutSeconds lies well above the gate's own deadline, since an agent lets a call through when it ends.
const timeoutSeconds = 10

func (a agent) entry(ev event, command string, closed bool) entry {
	handler := entry{Type: "command", Command: command, Timeout: timeoutSeconds * a.second}
	switch {
	case a.name == harness.Cursor: // its failClosed would block on the silence of a pass
		return entry{Matcher: ev.matcher, Command: command, Timeout: timeoutSeconds}
	case a.name == harness.Copilot:
		return entry{Type: "command", Matcher: ev.matcher, Bash: command, TimeoutSec: timeoutSeconds}
	case a.name == harness.Gemini:
		handler.Name = "floorgate"
	case closed: // this covers a timeout too, which the command cannot
		handler.OnFailure = "block"
	}
	return entry{Matcher: ev.matcher, Hooks: []entry{handler}}
}
