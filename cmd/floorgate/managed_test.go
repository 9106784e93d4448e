//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
)

// systemFiles returns the text of each file outside the home and bin, and checks that every user can read it.
func (w workstation) systemFiles() map[string]string {
	files := map[string]string{}
	for _, top := range []string{"etc", "Library"} {
		_ = filepath.WalkDir(filepath.Join(w.root, top), func(path string, entry fs.DirEntry, err error) error {
			if info, statErr := os.Stat(path); err == nil && statErr == nil {
				name := strings.TrimPrefix(path, w.root+"/")
				if info.Mode()&0o026 != 0o004 {
					w.Errorf("%s has the mode %v", name, info.Mode())
				}
				if !entry.IsDir() {
					files[name] = w.get(name)
				}
			}
			return nil
		})
	}
	return files
}

func TestManagedInstallFillsAPackageAndUninstallEmptiesIt(t *testing.T) {
	w := newWorkstation(t)
	w.env = nil
	w.expect("install --managed --system darwin --tripwire", 0, "ClaudeCode/managed-settings.d/floorgate.json", "hooksConfig.disabled")
	files := w.systemFiles()
	if len(files) != 11 {
		t.Errorf("want five hooks, five scripts and a switch, got %d files", len(files))
	}
	for name, text := range files {
		if strings.Contains(text, w.root) || strings.HasSuffix(name, ".json") && !strings.Contains(text, "{ /bin/floorgate hook") {
			t.Errorf("%s does not name the installed paths:\n%s", name, text)
		}
	}
	if out := w.expect("install --managed --system darwin", 0, "--tripwire"); strings.Count(out, "already installed") != 5 {
		t.Errorf("a second install changed something:\n%s", out)
	}
	w.expect("uninstall --managed --system darwin", 0)
	w.expect("uninstall --managed --system darwin", 0, "nothing to remove")
	if left := w.systemFiles(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestManagedInstallKeepsTheAdministratorsRequirements(t *testing.T) {
	const name = "etc/codex/requirements.toml"
	for before, want := range map[string]string{
		"# ours\nx = 1\n":                   "# ours\nx = 1\n[features] # floorgate\nhooks = true # floorgate\n",
		"[features]\r\nx = true\r\n[y]\r\n": "[features]\r\nhooks = true # floorgate\nx = true\r\n[y]\r\n",
		"features.hooks = true\n":           "features.hooks = true\n",
	} {
		w := newWorkstation(t)
		w.put(name, before)
		if w.expect("install --managed --system linux --harness codex", 0); w.get(name) != want {
			t.Errorf("after install: %q, want %q", w.get(name), want)
		}
		if w.expect("uninstall --managed --system linux --harness codex", 0); w.get(name) != before {
			t.Errorf("after uninstall: %q, want %q", w.get(name), before)
		}
	}
	for before, want := range map[string]string{"features = {x = true}\n": "by hand", "[": "not valid TOML", "[features]\nhooks = false\n": "switches hooks off"} {
		w := newWorkstation(t)
		w.put(name, before)
		if w.expect("install --managed --system linux --harness codex", 1, want); w.get(name) != before || w.get("etc/codex/hooks.json") != "" {
			t.Errorf("%q was changed", before)
		}
	}
}

func TestManagedInstallRefusesWhatAUserCouldUndo(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --managed --project ROOT/home/app", 2, "every user and project")
	w.expect("install --system darwin", 2, "goes with --managed")
	w.expect("install --managed --root ROOT/home", 1, "is not in the package")
	if err := os.Chmod(w.root+"/bin", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := install.CheckRootOnly(w.root + "/bin/floorgate"); err == nil {
		t.Error("a program in a folder that all can write was accepted")
	}
}
