//go:build mutate

package gate_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// build compiles a program of the module with one file replaced, if a path is given.
func build(t *testing.T, program, path, text string) string {
	t.Helper()
	dir := t.TempDir()
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir}
	if path != "" {
		replacement, overlay := filepath.Join(dir, "replacement"), filepath.Join(dir, "overlay.json")
		for name, data := range map[string][]byte{
			replacement: []byte(text),
			overlay:     must(json.Marshal(map[string]map[string]string{"Replace": {must(filepath.Abs(path)): replacement}})),
		} {
			if err := os.WriteFile(name, data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		args = append(args, "-overlay", overlay)
	}
	if out, err := exec.Command("go", append(args, "../../../"+program)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, program)
}

// expect runs floorcheck check on a gate and compares its first two results.
func expect(t *testing.T, checker, gate, constants, behaviour string) {
	t.Helper()
	out, _ := exec.Command(checker, "check", "--gate", gate, "--format", "json").Output()
	var report struct {
		Results []struct{ Kind, Status string }
	}
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	got := map[string]string{}
	for _, r := range report.Results {
		got[r.Kind] = r.Status
	}
	if diff := cmp.Diff([]string{constants, behaviour}, []string{got["constants"], got["behaviour"]}); diff != "" {
		t.Errorf("constants and behaviour (-want +got):\n%s", diff)
	}
}

func TestBuiltMutants(t *testing.T) {
	checker := build(t, "floorcheck", "", "")
	t.Run("unchanged", func(t *testing.T) { expect(t, checker, build(t, "floorgate", "", ""), "pass", "pass") })

	// The long tables are changed in process, by TestEveryEdgeDecidesAVerdict.
	for _, m := range edgeMutants() {
		if strings.HasPrefix(m.name, "rm_recursive_force") || strings.HasPrefix(m.name, "intrinsic_unconditional") {
			continue
		}
		t.Run(m.name, func(t *testing.T) {
			expect(t, checker, build(t, "floorgate", edgesFile, string(must(json.Marshal(m.value)))), "fail", "fail")
		})
	}

	const floorFile, entry = "../floor/floor.go", "func (j *judge) rule(site effect.Site, shape edges.Shape, r ruling.Ruling) {"
	for shape := range realVocabulary().Shapes {
		t.Run(shape+" switched off", func(t *testing.T) {
			source := strings.Replace(string(must(os.ReadFile(floorFile))), entry, entry+`if shape == "`+shape+`" { return };`, 1)
			expect(t, checker, build(t, "floorgate", floorFile, source), "pass", "fail")
		})
	}
}
