package clients

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

var cache = flag.String("cache", "", "the folder that holds the built programs and node_modules (default: build the programs)")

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
		defer func() { _ = os.RemoveAll(*cache) }()
		if err := buildPrograms(); err != nil {
			return err
		}
	}
	m.Run()
	return nil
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
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w "+linkerFlags, "-o", *cache, "../../../../"+name)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return nil
}
