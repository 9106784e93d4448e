package clients

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var cache = flag.String("cache", "", "the folder that holds the built programs and node_modules (default: build the programs)")

// commands is the folder of both programs' sources, and builtHere says that this run built them.
const commands = "../../../../"

var builtHere bool

func TestMain(m *testing.M) {
	flag.Parse()
	if err := runWithPrograms(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func runWithPrograms(m *testing.M) (err error) {
	if *cache == "" {
		if *cache, err = os.MkdirTemp("", "programs"); err != nil {
			return err
		}
		builtHere = true
		defer func() { _ = os.RemoveAll(*cache) }()
		if err := buildPrograms(); err != nil {
			return err
		}
	}
	m.Run()
	return nil
}

// dependOnSources lists the programs' folders, so that "go test" does not reuse a result after they have changed.
func dependOnSources(t *testing.T) {
	if builtHere {
		if err := filepath.WalkDir(commands, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}

// buildPrograms gives floorcheck the gate's digest, as "make build" does.
func buildPrograms() error {
	if err := build("floorgate", ""); err != nil {
		return err
	}
	gate, err := os.ReadFile(*cache + "/floorgate")
	if err != nil {
		return err
	}
	return build("floorcheck", fmt.Sprintf("-X main.gates=sha256:%x", sha256.Sum256(gate)))
}

func build(name, linkerFlags string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w "+linkerFlags, "-o", *cache, commands+name)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return nil
}
