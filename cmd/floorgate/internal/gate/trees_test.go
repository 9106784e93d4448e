package gate_test

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/corpus"
)

// endless is a tree in which every folder holds a thousand more. It counts what is read of it.
type endless struct{ reads *int }

func (e endless) Stat(string) locate.Entry {
	*e.reads++
	return locate.Entry{Type: locate.Folder}
}

func (endless) Files(string, int) ([]string, int) { return nil, 0 }

func (e endless) List(string, int) (names []string, read int) {
	for i := range 1000 {
		names = append(names, fmt.Sprint("d", i))
	}
	*e.reads += len(names)
	return names, len(names)
}

func (endless) Read(string, int) (string, bool) { return "", false }

// grafted is one filesystem with another at a folder.
type grafted struct {
	locate.Filesystem
	at    string
	graft locate.Filesystem
}

func (g grafted) Stat(p string) locate.Entry {
	if strings.HasPrefix(p, g.at) {
		return g.graft.Stat(p)
	}
	return g.Filesystem.Stat(p)
}

func (g grafted) List(dir string, limit int) ([]string, int) {
	if strings.HasPrefix(dir, g.at) {
		return g.graft.List(dir, limit)
	}
	return g.Filesystem.List(dir, limit)
}

// packages is a node_modules of 800 packages with four folders each.
type packages struct{}

func (packages) Stat(p string) locate.Entry {
	if _, inside, _ := strings.Cut(p, "/node_modules"); strings.Count(inside, "/") <= 2 {
		return locate.Entry{Type: locate.Folder}
	}
	return locate.Entry{}
}

func (packages) Files(string, int) ([]string, int) { return nil, 0 }

func (packages) List(dir string, _ int) (names []string, read int) {
	if path.Base(path.Dir(dir)) == "node_modules" {
		names = []string{"bin", "dist", "lib", "test"}
	}
	for i := 0; i < 800 && path.Base(dir) == "node_modules"; i++ {
		names = append(names, fmt.Sprint("package-name-", i))
	}
	return names, len(names) + 3 // and some files
}

func (packages) Read(string, int) (string, bool) { return "", false }

// withPackages prepares a command for the default layers, in a project with packages and an agent's folder.
func withPackages(tool, command string) (*gate.Gate, harness.Request) {
	g, req := prepare(realEdges(), corpus.Vector{Tool: tool, Command: command, Fixture: standard()})
	disk := maps.Clone(diskOf(standard()))
	disk.add(req.Project+"/.claude", locate.Entry{Type: locate.Folder})
	g.Filesystem = grafted{disk, req.Project + "/node_modules", packages{}}
	return layered(g, policy.Policy{}), req
}
