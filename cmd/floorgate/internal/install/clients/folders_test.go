//go:build clients

package clients

import (
	"os"
	"testing"
)

// The gate takes Claude Code's working directory for a folder of the project, because the client takes its shell back
// from any folder that the user did not add. Every folder here is a decoy in the scratch home.
func TestOnlyAFolderThatTheUserAddedJoinsTheProject(t *testing.T) {
	m := newRealMachine(t, clients[0])
	for _, folder := range []string{"added", "named", "linked"} {
		m.write(m.home+"/work/"+folder+"/decoy/file", "")
	}
	m.must(os.Symlink(m.home+"/work/linked", m.project+"/link"))
	m.install()
	m.args = []string{"--add-dir", m.home + "/work/added"}
	const clean = "rm -r decoy"
	heard, finished := m.converse(
		m.shell("cd ../work/named"), m.shell(clean), m.shell("cd ../work/named && "+clean),
		m.shell("cd link"), m.shell(clean),
		m.shell("cd ../work/added"), m.shell(clean))
	if !finished {
		t.Fatalf("the client stopped early: %s", heard)
	}
	for folder, kept := range map[string]bool{"added": false, "named": true, "linked": true} {
		if got := m.has("../work/" + folder + "/decoy"); got != kept {
			t.Errorf("the decoy in the %s folder is still there: %t, want %t", folder, got, kept)
		}
	}
}
