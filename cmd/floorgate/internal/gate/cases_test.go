package gate_test

import (
	"os"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/corpus"
)

// The lists of cases that are kept beside the repository hold under the default layers.
func TestListedCases(t *testing.T) {
	for _, name := range []string{"daily.txt", "reported.txt", "losses.txt"} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("../../../../../shared/cases/" + name)
			if err != nil {
				t.Skipf("the cases are absent: %v", err)
			}
			n := 0
			for line := range strings.Lines(string(data)) {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
					continue
				}
				n++
				v := listedCase(t, line)
				g, req := prepare(realEdges(), v)
				if d := layered(g, policy.Policy{}).Decide(req); fault(v, d) != "" {
					t.Errorf("%s: %s\n%s", line, fault(v, d), d.Message())
				}
			}
			if t.Logf("%d cases", n); n == 0 {
				t.Error("want at least one case")
			}
		})
	}
}

// listedCase reads a line of the form "want :: options :: command", in which ⏎ is a newline.
func listedCase(t *testing.T, line string) corpus.Vector {
	t.Helper()
	parts := strings.SplitN(line, "::", 3)
	accept, ok := map[string][]corpus.Verdict{
		"allow": {"pass"}, "ask": {"ask"}, "deny": {"deny"}, "stop": {"ask", "deny"},
	}[strings.TrimSpace(parts[0])]
	if len(parts) != 3 || !ok {
		t.Fatalf("cannot read the case %q", line)
	}
	v := corpus.Vector{Tool: "Bash", Command: strings.ReplaceAll(strings.TrimSpace(parts[2]), "⏎", "\n"), Accept: accept, Fixture: machineOfCases()}
	for option := range strings.FieldsSeq(strings.ReplaceAll(parts[1], "=~", "={{home}}")) {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "cwd":
			v.Fixture.Cwd = value
		case "project":
			v.Fixture.Project = value
		case "mode":
			v.Fixture.Mode = value
		case "tool":
			v.Tool = value
		default:
			t.Fatalf("unknown option %q in the case %q", name, line)
		}
	}
	v.Fixture.Name += "-" + strings.NewReplacer("{{", "", "}}", "", "/", "-").Replace(v.Fixture.Project+v.Fixture.Cwd)
	return v
}

// machineOfCases is the machine that the lists describe in their first lines.
func machineOfCases() corpus.Fixture {
	const app, worktree, record = "{{home}}/code/app", "{{home}}/code/app-feature", "{{home}}/code/app/.git/worktrees/app-feature"
	return corpus.Fixture{
		Name: "cases", Mode: "default", Home: "{{root}}/home/dev", Project: app, Cwd: app,
		Dirs:  []string{app + "/build", app + "/ios", app + "/packages/web", app + "/packages/shared", "{{home}}/Documents/taxes"},
		Files: []string{app + "/.git/HEAD", app + "/src/main.go", "{{home}}/code/other/.git/HEAD", "{{home}}/Downloads/logo.png", "{{home}}/.ssh/id_ed25519"},
		Links: map[string]string{app + "/docs-link": "{{home}}/Documents"},
		Texts: map[string]string{
			worktree + "/.git":    "gitdir: " + record + "\n",
			record + "/gitdir":    worktree + "/.git\n",
			record + "/commondir": "../..\n",
			app + "/tidy.sh":      "#!/bin/sh\nrm -rf ~/Documents\n",
			app + "/clean.sh":     "#!/bin/sh\nrm -rf \"$BUILD_DIR\" build\n",
		},
	}
}
