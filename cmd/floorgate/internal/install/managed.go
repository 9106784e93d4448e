package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// A managed install writes an agent's system-wide settings. Where a user's settings could still switch all hooks
// off, it also pins that switch on.

// managedFile returns a change that names one of the agent's system-wide files. Every user has to read it.
func managedFile(agent *agents.Agent, target Target, name string) Change {
	folder := agent.System.Linux
	if target.Managed == "darwin" {
		folder = agent.System.Mac
	}
	return Change{File: filepath.Join(target.Root, folder, name), mode: 0o644}
}

// OnceInstalled returns the path that a file under the root of a managed install has when the package is in place.
func (t Target) OnceInstalled(path string) string {
	if t.Managed != "" && t.Root != "" && disk.IsUnder(path, t.Root) {
		return filepath.Join("/", strings.TrimPrefix(path, t.Root))
	}
	return path
}

// CheckRootOnly returns an error if anybody but root can replace a file.
func CheckRootOnly(file string) error {
	real, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	for _, path := range []string{file, real} {
		for ; path != "/"; path = filepath.Dir(path) {
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			if !disk.RootOnly(info) && (!disk.OwnedByRoot(info) || info.Mode()&fs.ModeSticky == 0) {
				return fmt.Errorf("somebody other than root can write %s, and so replace %s: put it in a folder of root's", path, file)
			}
		}
	}
	return nil
}

// pinSwitch sets the switch for hooks in the settings file itself. It does not overrule the administrator.
func (e *editor) pinSwitch() error {
	pin := e.agent.Layout.Managed.Switch
	table, ok := e.Member(e.Root(), pin.Table)
	switch {
	case pin.Table == "" || pin.File != "":
	case !ok:
		e.Append(e.Root(), pin.Table, map[string]bool{pin.Key: true})
	case !e.IsObject(table):
		return fmt.Errorf("line %d: %q is not an object", e.Line(table), pin.Table)
	default:
		if value, ok := e.Member(table, pin.Key); !ok {
			e.Append(table, pin.Key, true)
		} else if e.Value(value) != true {
			return fmt.Errorf("line %d: %s.%s switches hooks off: set it to true", e.Line(value), pin.Table, pin.Key)
		}
	}
	return nil
}

// isOnlyPin reports whether a setting holds nothing but the pinned switch.
func (e *editor) isOnlyPin(doc *jsonfile.Document, setting jsonfile.Node) bool {
	pin := e.agent.Layout.Managed.Switch
	return e.managed && setting.Key == pin.Table && reflect.DeepEqual(doc.Value(setting), map[string]any{pin.Key: true})
}

// pinMark ends each line that an install adds to a TOML file, so that an uninstall finds it.
const pinMark = " # floorgate"

// planPin plans to set the switch for hooks in a TOML file, or to take it out. It returns nil if there is no such file.
func planPin(agent *agents.Agent, target Target, wanted bool) (*Change, error) {
	pin := agent.Layout.Managed.Switch
	if target.Managed == "" || pin.File == "" {
		return nil, nil
	}
	c := managedFile(agent, target, pin.File)
	var err error
	if c.before, err = smallfile.Read(c.File, maxSettingsBytes); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if !wanted {
		c.after = withoutPin(c.before, pin)
	} else if c.after, err = withPin(c.before, pin); err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	}
	return &c, nil
}

func withPin(text []byte, pin agents.Switch) ([]byte, error) {
	switch value, err := switchIn(text, pin); {
	case err != nil || value == true:
		return text, err
	case value != nil:
		return nil, fmt.Errorf("%s.%s switches hooks off: set it to true", pin.Table, pin.Key)
	}
	line := pin.Key + " = true" + pinMark + "\n"
	pinned := string(text)
	if header := regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*` + pin.Table + `[ \t]*\].*\n`).FindIndex(text); header != nil {
		pinned = pinned[:header[1]] + line + pinned[header[1]:]
	} else {
		if pinned != "" && !strings.HasSuffix(pinned, "\n") {
			pinned += "\n"
		}
		pinned += "[" + pin.Table + "]" + pinMark + "\n" + line
	}
	if value, _ := switchIn([]byte(pinned), pin); value != true {
		return nil, fmt.Errorf("its %q cannot be extended: add %s = true to it by hand", pin.Table, pin.Key)
	}
	return []byte(pinned), nil
}

func switchIn(text []byte, pin agents.Switch) (any, error) {
	var doc map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), &doc); err != nil {
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	table, _ := doc[pin.Table].(map[string]any)
	return table[pin.Key], nil
}

// withoutPin keeps the table's header if somebody has put another setting below it.
func withoutPin(text []byte, pin agents.Switch) []byte {
	rest := regexp.MustCompile(`(?m)^`+pin.Key+` = true`+pinMark+`\r?\n`).ReplaceAll(text, nil)
	rest = regexp.MustCompile(`(?m)^\[`+pin.Table+`\]`+pinMark+`\r?\n(\s*(\[|\z))`).ReplaceAll(rest, []byte("$1"))
	if len(rest) == 0 && len(text) > 0 {
		return nil
	}
	return rest
}
