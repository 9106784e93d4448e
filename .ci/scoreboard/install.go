package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/mail"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// python has to lie under /usr, which is all that the sandbox shows of the machine's programs.
const python = "/usr/bin/python3"

// prepare puts what every sandbox shares into the cache: our programs, and the real commands.
func prepare(cache string, o options) error {
	for _, tool := range []string{"bwrap", "npm", "pip", "/usr/bin/node", python} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is missing; this needs Linux on x86-64 with bubblewrap, npm and pip, and Node.js and Python under /usr", tool)
		}
	}
	self, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(filepath.Join(cache, "shared"), 0o755)
	}
	for name, from := range map[string]string{"scoreboard": self, "floorcheck": "bin/floorcheck"} {
		if err == nil {
			err = copyProgram(from, filepath.Join(cache, "shared", name))
		}
	}
	if err != nil {
		return err
	}
	return saveRealCommands(filepath.Join(cache, "shared", realCommands), o.data, o.every)
}

func copyProgram(from, to string) error {
	contents, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, contents, 0o755)
}

// install puts the guard's program into dir/bin, and runs none of its code.
func (g guard) install(dir, libc string) error {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "bin"), 0o755)); err != nil {
		return err
	}
	var declared string
	var err error
	switch g.from {
	case checkout:
		return copyProgram(filepath.Join("bin", g.name), filepath.Join(dir, "bin", g.name))
	case npm:
		declared, err = g.installFromNpm(dir, libc)
	case pypi:
		declared, err = g.installFromPyPI(dir)
	}
	if err == nil && declared != g.licence {
		err = fmt.Errorf("its licence is now %q, not %q; read it before you run this version", declared, g.licence)
	}
	return err
}

func (g guard) installFromNpm(dir, libc string) (licence string, err error) {
	if err := runTool("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", g.pkg+"@"+g.version); err != nil {
		return "", err
	}
	root := filepath.Join(dir, "node_modules", g.pkg)
	text, err := os.ReadFile(filepath.Join(root, "package.json"))
	if err != nil {
		return "", err
	}
	var manifest struct{ License string }
	program, name := filepath.Join(root, g.program), filepath.Join(dir, "bin", g.name)
	if err := errors.Join(json.Unmarshal(text, &manifest), os.Chmod(program, 0o755)); err != nil {
		return "", err
	}
	if !g.newLibc || libc == "" {
		return manifest.License, os.Symlink(program, name)
	}
	launcher := fmt.Sprintf("#!/bin/sh\nexec %s/ld-linux-x86-64.so.2 --library-path %[1]s:/usr/lib/x86_64-linux-gnu:/usr/lib64 %s \"$@\"\n", libcInside, probe.Quote(program))
	return manifest.License, os.WriteFile(name, []byte(launcher), 0o755)
}

func (g guard) installFromPyPI(dir string) (licence string, err error) {
	if err := runTool(python, "-m", "venv", "--without-pip", dir); err != nil {
		return "", err
	}
	if err := runTool("pip", "--python", filepath.Join(dir, "bin", "python"), "install", "--only-binary", ":all:", g.pkg+"=="+g.version); err != nil {
		return "", err
	}
	files, err := filepath.Glob(filepath.Join(dir, "lib", "*", "site-packages", g.pkg+"-"+g.version+".dist-info", "METADATA"))
	if err != nil || len(files) != 1 {
		return "", errors.New("pip left no metadata of the package")
	}
	text, err := os.ReadFile(files[0])
	if err != nil {
		return "", err
	}
	metadata, err := mail.ReadMessage(bytes.NewReader(text))
	if err != nil {
		return "", err
	}
	return metadata.Header.Get("License"), nil
}

func runTool(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}
