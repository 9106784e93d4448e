package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module   = "github.com/floorcheck/floorcheck/"
	gateTree = module + "cmd/floorgate"
	shared   = module + "cmd/internal"
	inner    = gateTree + "/internal/"
)

// list returns the lines that go list prints for the whole module, split into words.
func list(t *testing.T, format string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} "+format, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func under(p string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return p == tree || strings.HasPrefix(p, tree+"/") })
}

// Go runs the init of every linked package on every tool call.
func TestTheGateLinksLittle(t *testing.T) {
	deps := list(t, `{{join .Deps " "}}`)[gateTree]
	if !slices.Contains(deps, "mvdan.cc/sh/v3/syntax") {
		t.Fatalf("the gate's dependencies were not listed: %v", deps)
	}
	for _, dep := range deps {
		first, _, _ := strings.Cut(dep, "/")
		allowed := under(dep, gateTree, "mvdan.cc/sh/v3/syntax", "mvdan.cc/sh/v3/fileutil", "github.com/pelletier/go-toml/v2", "golang.org/x/sys", "golang.org/x/term",
			shared, "golang.org/x/text", "howett.net/plist", "mvdan.cc/sh/v3/expand", "mvdan.cc/sh/v3/pattern", "mvdan.cc/sh/v3/internal")
		if strings.Contains(first, ".") && !allowed || dep == "net" || under(dep, "net/http", "os/user", "runtime/cgo") {
			t.Errorf("the gate links %s", dep)
		}
	}
}

func TestImportDirections(t *testing.T) {
	layers := []string{inner + "floor", inner + "layer/policy", inner + "layer/confirm", inner + "layer/fence", inner + "layer/tripwire"}
	for p, imports := range list(t, `{{join .Imports " "}}`) {
		for _, imported := range imports {
			switch {
			case under(imported, shared):
			case under(p, shared) && strings.HasPrefix(imported, module):
				t.Errorf("%s imports %s: what both programs share imports neither", p, imported)
			case under(imported, gateTree) != under(p, gateTree) && strings.HasPrefix(imported, module):
				t.Errorf("%s imports %s: the checker and the gate share no code", p, imported)
			case under(imported, "mvdan.cc/sh") && under(p, gateTree) && !under(p, inner+"read/shell", inner+"install"):
				t.Errorf("%s imports the shell parser", p)
			case under(imported, "github.com/sigstore/sigstore-go") && !under(p, module+"verify/signature"):
				t.Errorf("%s imports sigstore-go", p)
			case under(p, layers...) && (imported == inner+"read" || under(imported, inner+"read/shell", inner+"read/powershell")):
				t.Errorf("%s imports the reader %s: rules consume only effects", p, imported)
			case slices.Contains(layers, p) && slices.Contains(layers, imported):
				t.Errorf("the layer %s imports the layer %s", p, imported)
			case imported == "os/exec" && p != inner+"layer/tripwire/manifest" && under(p, append(layers, module+"corpus", inner+"gate", inner+"read", inner+"floor/locate", inner+"harness", inner+"receipt")...):
				t.Errorf("%s can start a process", p)
			}
		}
	}
	for p, imports := range list(t, `{{join .TestImports " "}} {{join .XTestImports " "}}`) {
		for _, imported := range imports {
			if strings.HasPrefix(imported, module) && under(imported, gateTree) != under(p, gateTree) && !under(imported, shared, module+"corpus", module+"fuzz") {
				t.Errorf("the tests of %s import %s", p, imported)
			}
		}
	}
}
