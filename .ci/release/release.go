package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify/rebuild"
)

const (
	pageName         = "floor-claims.json"
	checksumsName    = "checksums.txt"
	bundleName       = checksumsName + ".sigstore.json"
	attestationsName = "attestations.jsonl"
)

type release struct {
	source, out, version, key string
	targets                   []string
	progress                  io.Writer

	scratch string // holds programs that have to be run or read as files
	checker string // this machine's floorcheck, built from the source
}

// files maps slash-separated names to contents.
type files map[string][]byte

// write leaves the output folder alone until everything is built and signed.
func (r release) write(ctx context.Context) (err error) {
	if err := r.checkSigner(); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "floorcheck-release-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.scratch)) }()
	if r.checker, err = r.buildChecker(ctx); err != nil {
		return err
	}
	output, native, err := r.assemble(ctx)
	if err != nil {
		return err
	}
	if r.key != "" {
		if err := r.sign(ctx, output, native); err != nil {
			return err
		}
	}
	return r.save(output)
}

func (r release) buildChecker(ctx context.Context) (string, error) {
	program, err := r.build(ctx, "floorcheck", runtime.GOOS+"/"+runtime.GOARCH, "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(r.scratch, executable("floorcheck", runtime.GOOS))
	return path, os.WriteFile(path, program, 0o700)
}

func (r release) build(ctx context.Context, program, target, gateDigests string) ([]byte, error) {
	goos, goarch, _ := strings.Cut(target, "/")
	recipe := rebuild.Recipe{Package: "./cmd/" + program, OS: goos, Arch: goarch, Version: r.version, Gates: gateDigests}
	fmt.Fprintln(r.progress, "building", recipe)
	return recipe.Build(ctx, r.source)
}

func executable(program, goos string) string {
	if goos == "windows" {
		return program + ".exe"
	}
	return program
}

// assemble returns the archives and their checksums, and the content of this machine's archive if there is one.
func (r release) assemble(ctx context.Context) (output, native files, err error) {
	common, err := r.commonFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	gates, err := r.buildGates(ctx)
	if err != nil {
		return nil, nil, err
	}
	output, sums := files{}, map[string][sha256.Size]byte{}
	for _, target := range r.targets {
		goos, goarch, _ := strings.Cut(target, "/")
		content, err := r.targetFiles(ctx, target, gates, common)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", target, err)
		}
		if goos == runtime.GOOS && goarch == runtime.GOARCH {
			native = content
		}
		folder := strings.Join([]string{"floorcheck", r.version, goos, goarch}, "_")
		name, archive, err := pack(folder, goos, content)
		if err != nil {
			return nil, nil, err
		}
		output[name], sums[name] = archive, sha256.Sum256(archive)
		for _, inner := range []string{executable("floorcheck", goos), executable("floorgate", goos), pageName} {
			sums[folder+"/"+inner] = sha256.Sum256(content[inner])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		output[checksumsName] = fmt.Appendf(output[checksumsName], "%x  %s\n", sums[name], name)
	}
	return output, native, nil
}

func (r release) commonFiles(ctx context.Context) (common files, err error) {
	if common, err = noticesIn(r.source); err != nil {
		return nil, err
	}
	paths := map[string]string{pageName: "published/" + pageName, "README.md": "README.md", "CHANGELOG.md": "CHANGELOG.md"}
	manual, err := fs.Glob(os.DirFS(r.source), "docs/*.md")
	if err != nil {
		return nil, err
	}
	for _, path := range manual {
		paths[path] = path
	}
	for name, path := range paths {
		if common[name], err = os.ReadFile(filepath.Join(r.source, path)); err != nil {
			return nil, err
		}
	}
	for shell, name := range map[string]string{"bash": "floorcheck.bash", "zsh": "_floorcheck", "fish": "floorcheck.fish", "powershell": "floorcheck.ps1"} {
		if common["completions/"+name], err = output(exec.CommandContext(ctx, r.checker, "completion", shell)); err != nil {
			return nil, err
		}
	}
	return common, nil
}

// builtGates holds the gate of each target, and their digests as floorcheck is given them.
type builtGates struct {
	byTarget files
	digests  string
}

// buildGates comes first, so that the floorcheck of each target knows the gates of all.
func (r release) buildGates(ctx context.Context) (gates builtGates, err error) {
	gates.byTarget = files{}
	var digests []string
	for _, target := range r.targets {
		if gates.byTarget[target], err = r.build(ctx, "floorgate", target, ""); err != nil {
			return gates, fmt.Errorf("%s: %w", target, err)
		}
		digests = append(digests, fmt.Sprintf("sha256:%x", sha256.Sum256(gates.byTarget[target])))
	}
	slices.Sort(digests)
	gates.digests = strings.Join(digests, ",")
	return gates, nil
}

func (r release) targetFiles(ctx context.Context, target string, gates builtGates, common files) (content files, err error) {
	goos, goarch, _ := strings.Cut(target, "/")
	content = maps.Clone(common)
	content[executable("floorgate", goos)] = gates.byTarget[target]
	if content[executable("floorcheck", goos)], err = r.build(ctx, "floorcheck", target, gates.digests); err != nil {
		return nil, err
	}
	if err := r.checkFingerprint(ctx, content[executable("floorgate", goos)], content[pageName]); err != nil {
		return nil, err
	}
	licences, err := r.licences(ctx, goos, goarch)
	maps.Copy(content, licences)
	return content, err
}

// checkFingerprint refuses to ship a gate beside a page that vouches for other edges.
func (r release) checkFingerprint(ctx context.Context, gate, pageText []byte) error {
	page, err := published.Parse(pageText)
	if err != nil {
		return err
	}
	path := filepath.Join(r.scratch, "floorgate")
	if err := os.WriteFile(path, gate, 0o600); err != nil {
		return err
	}
	printed, err := output(exec.CommandContext(ctx, r.checker, "--print-fingerprint", "--gate", path))
	if got := strings.TrimSpace(string(printed)); err == nil && got != page.Edges.Fingerprint {
		return fmt.Errorf("the gate's fingerprint is %s, and the page vouches for %s", got, page.Edges.Fingerprint)
	}
	return err
}

func (r release) save(output files) error {
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	// What was signed for an earlier release says nothing of this one.
	for _, name := range []string{bundleName, attestationsName} {
		if err := os.Remove(filepath.Join(r.out, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(output)) {
		if err := os.WriteFile(filepath.Join(r.out, name), output[name], 0o666); err != nil {
			return err
		}
		fmt.Fprintln(r.progress, "wrote", filepath.Join(r.out, name))
	}
	return nil
}

// output runs a command, and puts its standard error into the error if it fails.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, exit.Stderr)
	}
	return out, err
}
