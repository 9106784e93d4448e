package gate_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

//go:embed testdata/ordinary.txt
var ordinaryText string

type ordinaryCommand struct {
	text string
	want ruling.Verdict
}

// ordinaryCommands reads testdata/ordinary.txt, whose first lines describe its format.
func ordinaryCommands() (commands []ordinaryCommand) {
	for line := range strings.Lines(ordinaryText) {
		switch {
		case strings.HasPrefix(line, "$ "):
			commands = append(commands, ordinaryCommand{line[2:], ruling.Pass})
		case strings.HasPrefix(line, "! "):
			commands = append(commands, ordinaryCommand{line[2:], ruling.Ask})
		case line[0] != '#' && len(commands) > 0:
			commands[len(commands)-1].text += line
		}
	}
	return commands
}

// diskWithProject holds a git repository with some of the folders that the commands name.
func diskWithProject(project string) memory {
	disk := memory{}
	for _, dir := range strings.Fields(".git/objects .git/refs build dist docs node_modules packages/api/dist packages/web src") {
		disk.add(project+"/"+dir, locate.Entry{Type: locate.Folder})
	}
	disk.add(project+"/.git/HEAD", locate.Entry{Type: locate.File})
	return disk
}

// This test needs no public data, so it always runs. Every command must pass the floor and the default
// layers, except the known false blocks. Those get a question, and never a refusal.
func TestOrdinaryCommandsOfAgentsPass(t *testing.T) {
	commands := ordinaryCommands()
	for _, machine := range []struct{ home, tempDir string }{{"/home/dev", ""}, {"/Users/dev", "/var/folders/x1/k2/T/"}} {
		project := machine.home + "/code/app"
		disk, stopped, deleting := diskWithProject(project), 0, 0
		for _, c := range commands {
			g, req := recorded{strings.ReplaceAll(strings.TrimSpace(c.text), "/home/dev", machine.home), project}.prepare()
			g.Filesystem, g.TempDir = disk, machine.tempDir
			d := layered(g, policy.Policy{}).Decide(req)
			if d.Verdict != c.want {
				t.Errorf("in %s, %q: got %v, want %v\n%s", project, req.Command, d.Verdict, c.want, d.Message())
			}
			if d.Verdict != ruling.Pass {
				stopped++
			}
			if deletesRecursively(d) {
				deleting++
			}
		}
		t.Logf("in %s, %d of %d commands are stopped; %d delete recursively", project, stopped, len(commands), deleting)
		if deleting < 100 {
			t.Error("want at least 100 commands that delete recursively, or the set says little about the floor")
		}
	}
}
