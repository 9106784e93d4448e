package rebuild

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const buildTimeout = 30 * time.Minute

// A Recipe is everything, besides the source and the toolchain, that decides a
// program's bytes. It stands for the command
//
//	CGO_ENABLED=0 GOOS=OS GOARCH=Arch go build -trimpath -buildvcs=false -ldflags='-s -w -X main.version=Version' Package
//
// with " -X main.gates=Gates" at the end of the linker's flags, unless Gates is empty.
type Recipe struct {
	Package  string // relative to the module, such as "./cmd/floorgate"
	OS, Arch string
	Version  string // "dev", or like "v1.2.3-rc.1"
	// Gates tells floorcheck the digests of the gates that were built with it, with commas between them.
	Gates string
}

// A recipe may come from an untrusted binary, so no field can hold a flag, a pattern or a way out of the module.
var (
	validPackage  = regexp.MustCompile(`^\.(/\w+([.-]\w+)*)*$`)
	validPlatform = regexp.MustCompile(`^[a-z0-9]+/[a-z0-9]+$`)
	validVersion  = regexp.MustCompile(`^(dev|v?[0-9][0-9A-Za-z.+-]{0,62})$`)
	validGates    = regexp.MustCompile(`^(sha256:[0-9a-f]{64}(,sha256:[0-9a-f]{64})*)?$`)
)

func (r Recipe) String() string {
	return fmt.Sprintf("%s %s for %s/%s", r.Package, r.Version, r.OS, r.Arch)
}

func (r Recipe) validate() error {
	switch {
	case !validPackage.MatchString(r.Package):
		return fmt.Errorf("%q is not a package inside the module", r.Package)
	case !validPlatform.MatchString(r.OS + "/" + r.Arch):
		return fmt.Errorf("%q is not a platform like linux/amd64", r.OS+"/"+r.Arch)
	case !validVersion.MatchString(r.Version):
		return fmt.Errorf("the version %q is neither dev nor like v1.2.3", r.Version)
	case !validGates.MatchString(r.Gates):
		return fmt.Errorf("%q is not a list of digests", r.Gates)
	}
	return nil
}

func (r Recipe) linkerFlags() string {
	flags := "-s -w -X main.version=" + r.Version
	if r.Gates != "" {
		flags += " -X main.gates=" + r.Gates
	}
	return flags
}

// Build compiles the recipe from the module in the folder source, with the go
// command on PATH, and returns the program. It runs no code from that module.
func (r Recipe) Build(ctx context.Context, source string) ([]byte, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "floorcheck-build-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover in the temporary folder changes no result
	program, err := filepath.Abs(filepath.Join(dir, "program"))
	if err != nil {
		return nil, err
	}
	// A go command that is killed leaves its work folder, so that goes into ours.
	_, err = goCommand(ctx, source, []string{"GOOS=" + r.OS, "GOARCH=" + r.Arch, "GOTMPDIR=" + filepath.Dir(program)},
		"build", "-trimpath", "-buildvcs=false", "-ldflags="+r.linkerFlags(), "-o", program, r.Package)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

// fixedEnvironment overrides the caller's settings that would change the bytes.
// None is empty, because go takes an empty variable from its own settings file.
var fixedEnvironment = []string{
	"CGO_ENABLED=0", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on", "GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off",
}

func goCommand(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	cmd.Env = append(append(cmd.Environ(), fixedEnvironment...), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%.2000s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
