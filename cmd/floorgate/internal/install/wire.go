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
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

const backupSuffix = ".floorgate-backup"

// Wire plans to put a hook into the settings that the target means: system-wide, the project's or the user's. It
// takes the place of any earlier hook of the gate in that file. The hook's File is not used.
func Wire(name agents.Name, target Target, hook Hook) (Change, error) {
	if runtime.GOOS == "windows" && !name.Agent().Layout.ShellOnWindows {
		return Change{}, errors.New("on Windows this agent runs hooks without a POSIX shell, so the hook must be added by hand")
	}
	c, err := settingsFile(name.Agent(), target)
	if err != nil {
		return c, err
	}
	command := hook.command(name, fallbackWord(name.Agent(), target, c.File))
	if !utf8.ValidString(command) || strings.ContainsFunc(command, unicode.IsControl) {
		return Change{}, errors.New("a path for the hook holds a control character or is not UTF-8: move that file")
	}
	if c.Fallback, err = planFallback(c, !hook.FailClosed); err != nil {
		return c, err
	}
	if c.Pin, err = planPin(name.Agent(), target, true); err != nil {
		return c, err
	}
	return plan(c, name.Agent(), target, func(e *editor) error { return e.wire(command, hook.FailClosed) })
}

// Unwire plans to take the gate out of the file that Wire would change.
func Unwire(name agents.Name, target Target) (Change, error) {
	c, err := settingsFile(name.Agent(), target)
	if err == nil {
		c.Fallback, err = planFallback(c, false)
	}
	if err == nil {
		c.Pin, err = planPin(name.Agent(), target, false)
	}
	if err != nil {
		return c, err
	}
	return plan(c, name.Agent(), target, func(e *editor) error {
		if len(e.places()) > 0 {
			e.removeWhere(anyPlace)
			e.removeVersion()
		}
		return nil
	})
}

// Installed returns the gate's hook in the file that Wire would change, if it has one.
func Installed(name agents.Name, target Target) (hook Hook, ok bool) {
	if c, err := settingsFile(name.Agent(), target); err == nil {
		_, _ = plan(c, name.Agent(), target, func(e *editor) error { // Wire reports a file that cannot be read
			if places := e.places(); len(places) > 0 {
				call, _ := e.callOf(places[0][len(places[0])-1])
				hook, ok = call.Hook, true
			}
			return nil
		})
	}
	return hook, ok
}

// settingsFile returns a change that names the file in which the gate belongs.
func settingsFile(agent *agents.Agent, target Target) (Change, error) {
	if target.Managed != "" {
		return managedFile(agent, target, agent.Layout.Managed.File), nil
	}
	if target.Project != "" {
		return Change{File: filepath.Join(target.Project, agent.Layout.ProjectFile), mode: 0o644}, nil
	}
	m, err := target.open()
	if err != nil {
		return Change{}, err
	}
	return Change{File: m.Host(m.FolderOf(agent) + "/" + agent.Layout.UserFile), mode: 0o600}, nil
}

// plan fills in the edit of the file that c names.
func plan(c Change, agent *agents.Agent, target Target, edit func(*editor) error) (_ Change, err error) {
	if c.before, err = smallfile.Read(c.File, maxSettingsBytes); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, err
	}
	e, text := &editor{agent: agent, home: target.Home, managed: target.Managed != "", existed: err == nil, backup: c.File + backupSuffix}, orEmptyObject(c.before)
	if e.Document, err = jsonfile.Parse(text, agent.Layout.Syntax); err == nil {
		err = e.withinBounds()
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", c.File, err)
	}
	// A file that an install made holds nothing to keep, and goes with the hook.
	made := e.holdsOnlyTheGate() && !exists(e.backup) && !isLink(c.File)
	backup, unversioned := e.unversionedBackup()
	backedUp := unversioned && len(e.places()) > 0 && e.differsOnlyByInstall(backup)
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
	case e.existed && !made && !backedUp:
		c.Backup = e.backup
	}
	return c, nil
}

func orEmptyObject(text []byte) []byte {
	if jsonfile.IsBlank(text) {
		return []byte("{}\n")
	}
	return text
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (e *editor) holdsOnlyTheGate() bool {
	rest, err := e.withoutTheGate(jsonfile.Syntax{}) // a comment is worth keeping
	return err == nil && len(e.places()) > 0 && !slices.ContainsFunc(rest.Items(rest.Root()), func(n jsonfile.Node) bool {
		isFrame := e.agent.Layout.Flat && (n.Key == "version" || n.Key == "hooks" && len(rest.Items(n)) == 0)
		return !isFrame && !e.isOnlyPin(rest, n)
	})
}

// withoutTheGate returns a copy of the file from which the gate's hooks are gone.
func (e *editor) withoutTheGate(syntax jsonfile.Syntax) (*jsonfile.Document, error) {
	doc, err := jsonfile.Parse(e.Text(), syntax)
	if err == nil {
		(&editor{Document: doc, agent: e.agent, home: e.home}).removeWhere(anyPlace)
	}
	return doc, err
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

// hookTimeout lies well above the gate's own deadline, since an agent lets a call through when it ends.
const hookTimeout = 10 * time.Second

// entryFor returns what is written under an event.
func entryFor(layout agents.Layout, event agents.Event, command string, closed bool) entry {
	var handler entry
	if timeout := int(hookTimeout / layout.TimeoutUnit); layout.CommandKey == "bash" {
		handler.Bash, handler.TimeoutSec = command, timeout
	} else {
		handler.Command, handler.Timeout = command, timeout
	}
	if !layout.Untyped {
		handler.Type = "command"
	}
	if layout.Named {
		handler.Name = agents.GateName
	}
	if closed && layout.OnFailure { // this covers a timeout too, which the command cannot
		handler.OnFailure = "block"
	}
	if layout.Flat {
		handler.Matcher = event.Matcher
		return handler
	}
	return entry{Matcher: event.Matcher, Hooks: []entry{handler}}
}
