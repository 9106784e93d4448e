package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// DefaultMode is the permission mode in which an agent asks before it acts.
const DefaultMode = "default"

// A Config says which commands are replayed, and how.
type Config struct {
	// Paths names files and folders, and ReadFile reads one file of at most limit bytes.
	Paths    []string
	ReadFile func(name string, limit int64) ([]byte, error)
	Format   Format
	// Dir is the project of commands whose file names none.
	Dir string
	// Line, unless it is zero, keeps only the command that starts on that line.
	Line int
	// Mode is the agent's permission mode.
	Mode string
	// MaxRate is the percentage of all commands that a hook may stop.
	MaxRate float64
}

// A Recording is the commands of some files.
type Recording struct {
	Config
	files     []string
	histories []*History
	inputs    []verify.Input
	commands  []Command
}

// Load reads the files that the config names.
func Load(c Config) (r *Recording, err error) {
	r = &Recording{Config: c}
	switch {
	case len(r.Paths) == 0:
		return nil, errors.New("name a history file, a transcript or a folder of transcripts\nrun 'floorcheck replay --help' for examples")
	case !(r.MaxRate >= 0 && r.MaxRate <= 100):
		return nil, errors.New("--max-rate must be from 0 to 100")
	case r.Dir != "" && !path.IsAbs(r.Dir):
		if r.Dir, err = filepath.Abs(r.Dir); err != nil {
			return nil, err
		}
	}
	for _, name := range r.Paths {
		if err := r.loadPath(name); err != nil {
			return nil, err
		}
	}
	if r.commands = Merge(r.histories, r.Dir); len(r.commands) == 0 {
		message := "found no command in " + strings.Join(r.Paths, ", ")
		if i := slices.IndexFunc(r.histories, func(h *History) bool { return len(h.Notes) > 0 }); i >= 0 {
			message += "\n" + r.histories[i].Name + ": " + r.histories[i].Notes[0]
		}
		return nil, errors.New(message)
	}
	return r, nil
}

func (r *Recording) loadPath(name string) error {
	if info, err := os.Stat(name); name == "-" || err != nil || !info.IsDir() {
		return r.loadFile(name, false)
	}
	// The separator makes the walk follow a link to the folder.
	return filepath.WalkDir(name+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(file) != ".jsonl" {
			return err
		}
		return r.loadFile(file, true)
	})
}

// loadFile reads one file, once. Among the files of a folder, one that cannot be parsed becomes a note.
func (r *Recording) loadFile(name string, found bool) error {
	if slices.Contains(r.files, filepath.Clean(name)) {
		return nil
	}
	r.files = append(r.files, filepath.Clean(name))
	data, err := r.ReadFile(name, MaxFileBytes)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	h, err := Read(name, bytes.NewReader(data), r.Format)
	if err != nil && !found {
		return err
	}
	if err != nil {
		h = &History{Name: name, Notes: []string{"the file is skipped: " + err.Error()}}
	}
	h.Entries = slices.DeleteFunc(h.Entries, func(e Entry) bool { return r.Line != 0 && e.Line != r.Line })
	r.histories, r.inputs = append(r.histories, h), append(r.inputs, verify.NewInput("commands", name, data))
	return nil
}
