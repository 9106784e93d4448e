package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// A pathFlag refuses an empty value, which is how an unset variable in a script
// would otherwise get some default checked in place of the file that was meant.
type pathFlag string

func (f *pathFlag) String() string { return string(*f) }
func (f *pathFlag) Type() string   { return "file" }

func (f *pathFlag) Set(path string) error {
	switch {
	case path == "":
		return errors.New("the path is empty")
	case *f != "":
		return errors.New("it can be given only once")
	}
	*f = pathFlag(path)
	return nil
}

// A commandFlag is a hook's command, given once and not empty.
type commandFlag string

const startUsage = "the command that starts the gate, through sh -c (default: GATE hook, for a binary)"

func (f *commandFlag) String() string { return string(*f) }
func (f *commandFlag) Type() string   { return "command" }

func (f *commandFlag) Set(command string) error {
	if strings.TrimSpace(command) == "" {
		return errors.New("the command is empty")
	}
	return (*pathFlag)(f).Set(command)
}

// readInput reads the named file, or standard input for "-", until it ends or Ctrl-C.
func readInput(cmd *cobra.Command, name string, limit int64) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if name == "-" {
			text, err = bounded.Stream(cmd.InOrStdin(), limit)
		} else {
			text, err = bounded.File(name, limit)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

// A file is read once. Everything that is hashed, inspected or run afterwards
// comes from these bytes, so nobody can swap the file in between.
type file struct {
	verify.Input
	contents []byte
}

// The roles of files.
const (
	roleGate  = "gate"
	roleEdges = "edges"
	rolePage  = "page"
)

func (f file) checked() check.File { return check.File{Name: f.Name, Bytes: f.contents} }

// setAsSubject makes a gate or an edges document the subject of a check.
func (f file) setAsSubject(config *check.Config) {
	if f.Role == roleEdges {
		config.Edges = f.checked()
	} else {
		config.Gate = f.checked()
	}
}

func loadFile(role, path string, limit int64) (file, error) {
	contents, err := bounded.File(path, limit)
	if err != nil {
		return file{}, fmt.Errorf("cannot read the %s %s: %w", role, path, err)
	}
	return file{verify.NewInput(role, path, contents), contents}, nil
}

// loadPage reads a claims page, or the built-in one if path is empty.
func loadPage(path string) (*published.Page, file, error) {
	source := file{verify.NewInput(rolePage, check.BuiltIn, published.Bytes()), published.Bytes()}
	if path != "" {
		var err error
		if source, err = loadFile(rolePage, path, published.MaxSize); err != nil {
			return nil, file{}, err
		}
	}
	page, err := published.Parse(source.contents)
	if err != nil {
		return nil, file{}, fmt.Errorf("page %s: %w", source.Name, err)
	}
	return page, source, nil
}

// loadGate reads a gate. Without a path it takes the floorgate beside
// this program, and then the one on PATH.
func loadGate(path string) (file, error) {
	if self, err := os.Executable(); path == "" && err == nil {
		path, _ = exec.LookPath(filepath.Join(filepath.Dir(self), "floorgate")) // empty if there is none
	}
	if path == "" {
		var err error
		if path, err = exec.LookPath("floorgate"); err != nil {
			return file{}, errors.New("there is no floorgate beside floorcheck or on PATH\nname a gate binary with --gate")
		}
	}
	return loadFile(roleGate, path, verify.MaxBinary)
}

// checkoutEdges returns the edges of the checkout around the working directory, or "".
func checkoutEdges() string {
	dir, err := os.Getwd()
	for up := "."; err == nil; up, dir = filepath.Join(up, ".."), filepath.Dir(dir) {
		path := filepath.Join(up, "cmd", "floorgate", "internal", "edges", "edges.json")
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// sourceFlags choose where a gate's constants come from.
type sourceFlags struct{ gate, edges pathFlag }

func (f *sourceFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&f.gate, "gate", gateUsage)
	cmd.Flags().Var(&f.edges, "edges", "an edges document in JSON, in place of a gate")
}

const gateUsage = "the gate, a binary or a script (default: the floorgate beside floorcheck, then on PATH)"

// load reads the chosen file. If none was chosen and only constants are needed,
// a checkout's edges.json serves.
func (f *sourceFlags) load(onlyConstants bool) (file, error) {
	edges := string(f.edges)
	if edges == "" && f.gate == "" && onlyConstants {
		edges = checkoutEdges()
	}
	switch {
	case f.edges != "" && f.gate != "":
		return file{}, errors.New("give either --gate or --edges, not both")
	case edges != "":
		return loadFile(roleEdges, edges, verify.MaxDocument)
	}
	return loadGate(string(f.gate))
}

// constants takes the constants out of a gate or an edges document. The latter has
// no slices and no vocabulary. The page, which may be nil, can name a script's constants.
func (f file) constants(ctx context.Context, page *published.Page) (gate *verify.Gate, err error) {
	if f.Role == roleEdges {
		gate = &verify.Gate{}
		gate.Edges, err = verify.ParseEdges(f.contents)
	} else {
		gate, err = verify.ReadProgram(ctx, f.Name, f.contents, page)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", f.Role, f.Name, err)
	}
	return gate, nil
}
