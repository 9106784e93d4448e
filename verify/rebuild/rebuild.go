// Package rebuild tells whether a Go module's source gives a binary, bit for bit.
//
// [Check] learns a [Recipe] from the binary, without running it, builds that
// recipe and compares. What the binary says of itself only chooses the build:
// nothing but identical bytes is a pass.
package rebuild

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// Check rebuilds the binary from the module in the folder source. The result
// fails when the bytes differ. It is unfinished when no fair comparison can be
// made, as when the go command on PATH is not the one that built the binary.
func Check(ctx context.Context, subject string, binary []byte, source string) verify.Result {
	unfinished := func(reason, detail, fix string) verify.Result {
		return verify.Unfinished(verify.Rebuild, subject, reason, []verify.Finding{
			{ID: "bytes", Status: verify.NotChecked, Warning: true, Detail: detail, Fix: fix},
		})
	}
	if _, err := os.Stat(filepath.Join(source, "go.mod")); err != nil {
		return unfinished("the source is not a Go module", err.Error(), "Give the top folder of a checkout of the tag.")
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return unfinished("the binary has no Go build information", err.Error(), "Only Go programs can be rebuilt.")
	}
	toolchain, err := goCommand(ctx, source, nil, "env", "GOVERSION")
	if err != nil {
		return unfinished("the go command does not run", err.Error(), "Install Go.")
	}
	if built, _, _ := strings.Cut(info.GoVersion, " "); built != strings.Split(toolchain, " ")[0] {
		return unfinished(fmt.Sprintf("toolchain mismatch: the binary was built with %s, and this machine has %s", info.GoVersion, toolchain),
			"Different Go releases give different bytes from the same source.", toolchainFix(built))
	}
	var first verify.Result
	for i, recipe := range recipes(info, binary) {
		rebuilt, err := recipe.Build(ctx, source)
		if err != nil {
			return unfinished("the source does not build as "+recipe.String(), err.Error(), "Check that the source is this program's, and that its modules can be fetched.")
		}
		if result := compare(subject, recipe, info, binary, rebuilt); result.Status == verify.Pass {
			return result
		} else if i == 0 {
			first = result
		}
	}
	return first
}

var goRelease = regexp.MustCompile(`^go1\.\d+(\.\d+|rc\d+)$`)

// toolchainFix puts the binary's own words into a command only if they name a Go release.
func toolchainFix(built string) string {
	if goRelease.MatchString(built) {
		return "Run the check again with GOTOOLCHAIN=" + built + " in the environment."
	}
	return "That is not a published Go release. Get the builder's toolchain, and put it first on PATH."
}

// recipes returns at least one recipe, and more only if the version is in doubt.
func recipes(info *debug.BuildInfo, binary []byte) []Recipe {
	recorded := facts(info)
	r := Recipe{Package: "." + strings.TrimPrefix(info.Path, info.Main.Path), OS: recorded["GOOS"], Arch: recorded["GOARCH"]}
	if gates := linkedValues(binary, validGates); len(gates) > 0 {
		r.Gates = gates[0]
	}
	versions := linkedValues(binary, validVersion)
	if versions == nil {
		versions = []string{"dev"}
	}
	var list []Recipe
	for _, r.Version = range versions {
		list = append(list, r)
	}
	return list
}

func compare(subject string, recipe Recipe, info *debug.BuildInfo, binary, rebuilt []byte) verify.Result {
	f := verify.Finding{
		ID: "bytes", Status: verify.Pass,
		Want: fmt.Sprintf("sha256:%x", sha256.Sum256(rebuilt)), Got: fmt.Sprintf("sha256:%x", sha256.Sum256(binary)),
	}
	summary := fmt.Sprintf("the source gives these bytes: %s, with %s", recipe, info.GoVersion)
	if !bytes.Equal(binary, rebuilt) {
		summary = fmt.Sprintf("the source gives other bytes as %s", recipe)
		f.Status, f.Failure = verify.Fail, verify.Violation
		f.Detail = "The toolchain, the settings and the dependencies are the same, so the source differs or the binary was changed after its build. Signing it for macOS is such a change."
		f.Fix = "Check out the binary's tag, with no local edits."
		if causes := differences(info, rebuilt); len(causes) > 0 {
			f.Detail = "The builds differ:\n" + strings.Join(causes, "\n")
			f.Fix = "Check out the binary's tag. Only a binary built as a release is, with the same flags, can be reproduced."
		}
	}
	return verify.Conclude(verify.Rebuild, subject, summary, []verify.Finding{f})
}

// differences lists what the two builds recorded differently about themselves.
func differences(info *debug.BuildInfo, rebuilt []byte) []string {
	rebuiltInfo, err := buildinfo.Read(bytes.NewReader(rebuilt))
	if err != nil {
		return []string{"the source does not give a program"}
	}
	got, want := facts(info), facts(rebuiltInfo)
	var lines []string
	for _, side := range []map[string]string{got, want} {
		for key := range side {
			if got[key] != want[key] {
				lines = append(lines, fmt.Sprintf("%s is %q in the binary and %q in the rebuild", key, got[key], want[key]))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func facts(info *debug.BuildInfo) map[string]string {
	all := map[string]string{"toolchain": info.GoVersion, "module": info.Main.Path}
	for _, s := range info.Settings {
		all[s.Key] = s.Value
	}
	for _, dep := range info.Deps {
		all[dep.Path] = dep.Version + " " + dep.Sum
	}
	return all
}
