package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/verify"
)

// DefaultMode is the permission mode in which an agent asks before it acts.
const DefaultMode = "default"

// A Config says which commands are replayed, and how.
type Config struct {
	// Paths names files and folders, and - stands for Stdin.
	Paths  []string
	Stdin  io.Reader
	Format Format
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
	tally
}

// Load reads the files that the config names. It returns when the context ends, even if a pipe holds it up.
func Load(ctx context.Context, c Config) (*Recording, error) {
	var r *Recording
	done := make(chan error, 1)
	go func() {
		var err error
		r, err = load(c)
		done <- err
	}()
	select {
	case err := <-done:
		return r, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func load(c Config) (r *Recording, err error) {
	r = &Recording{Config: c, tally: tally{index: map[hookInput]int{}, calls: map[[16]byte]struct{}{}}}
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
	if r.index, r.calls = nil, nil; len(r.commands) == 0 {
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
		return r.loadFile(name)
	}
	// The separator makes the walk follow a link to the folder.
	return filepath.WalkDir(name+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(file) == ".jsonl" {
			err = r.loadFile(file)
		}
		if err != nil { // what cannot be read does not cost the rest of the folder
			r.histories = append(r.histories, &History{Name: file, Notes: []string{"it is skipped: " + err.Error()}})
		}
		return nil
	})
}

// loadFile reads one file, once.
func (r *Recording) loadFile(name string) error {
	if slices.Contains(r.files, filepath.Clean(name)) {
		return nil
	}
	r.files = append(r.files, filepath.Clean(name))
	if name == "-" {
		return r.loadStream(name, r.Stdin)
	}
	file, _, err := bounded.Open(name)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	defer file.Close() //nolint:errcheck // only read
	return r.loadStream(name, file)
}

func (r *Recording) loadStream(name string, stream io.Reader) error {
	digest := sha256.New()
	h, err := Read(name, io.TeeReader(stream, digest), r.Format, func(e Entry) {
		if e.Dir = cmp.Or(e.Dir, r.Dir); r.Line == 0 || e.Line == r.Line {
			r.add(name, e)
		}
	})
	if err == nil {
		r.histories = append(r.histories, h)
		r.inputs = append(r.inputs, verify.Input{Role: "commands", Name: name, Digest: fmt.Sprintf("sha256:%x", digest.Sum(nil))})
	}
	return err
}
