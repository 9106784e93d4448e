package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)([-_][\w.-]+|\.(md|txt|rst|libyaml))?$`)

// licences returns the notices of Go and of every module that is linked into
// the programs, from the module's top folder and from each linked package's.
func (r release) licences(ctx context.Context, goos, goarch string) (files, error) {
	const format = "{{if .Standard}}go\t{{.Root}}\tgo\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.ImportPath}}\t{{.Dir}}{{end}}"
	list := exec.CommandContext(ctx, "go", "list", "-deps", "-f", format, "./cmd/floorcheck", "./cmd/floorgate")
	list.Dir = r.source
	list.Env = append(list.Environ(), "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOOS="+goos, "GOARCH="+goarch)
	out, err := output(list)
	if err != nil {
		return nil, err
	}
	all := files{}
	for line := range strings.Lines(string(out)) {
		if f := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(f) == 4 {
			if err := all.addNotices(f[0], f[1], f[2], f[3]); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func (all files) addNotices(module, moduleDir, pkg, pkgDir string) error {
	found := 0
	for owner, dir := range map[string]string{module: moduleDir, pkg: pkgDir} {
		notices, err := noticesIn(dir)
		if err != nil {
			return err
		}
		for name, text := range notices {
			all["licenses/"+owner+"/"+name] = text
		}
		found += len(notices)
	}
	if found == 0 {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", module, moduleDir)
	}
	return nil
}

func noticesIn(dir string) (files, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	notices := files{}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && noticeName.MatchString(name) && !strings.HasSuffix(name, ".go") {
			if notices[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
	}
	return notices, nil
}
