//go:build unix

package fuzz

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
)

// harmless holds the only commands that this package's tests give to a shell.
// Each just calls make, which here is a stand-in that records its arguments.
var harmless = []string{
	"make all CC=cc",
	`make "it's" 'a "b"' \$x a\\b`,
	"make ~/x ~ # a remark",
	"make one && make two > log",
	`d='a b'; make "$d" $d`,
	"cd sub; cd ..; cd sub && make here",
	"set -e; make first; false; make never",
	`set -- a b; shift; make "$@"`,
	"f() { make \"$1\"; }; f inner",
	"make a <<E\n$(make b) 'c\nE\nmake d",
	"for n in 1 2; do make $n; done",
	"make {a,b} su* \"$(make c)\" `make d`",
	"sh -c 'make nested'",
	"make early & wait",
}

// wrapperStandIn skips a wrapper's options and runs the rest.
const wrapperStandIn = `#!/bin/sh
while :; do
	case $1 in -u|-s) shift 2;; -*|[0-9]*|.) shift;; *) break;; esac
done
case $0 in */sudo|*/doas) HOME=/root; export HOME;; esac
exec "$@"
`

func standInPath(t *testing.T) string {
	bin := t.TempDir()
	scripts := map[string]string{"make": "#!/bin/sh\nline=${PWD##*/}; for a; do line=\"$line <$a>\"; done; printf '%s\\n' \"$line\" >> \"$RECORD\"\n"}
	for _, name := range strings.Fields("sudo doas timeout stdbuf caffeinate flock time") {
		scripts[name] = wrapperStandIn
	}
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range strings.Fields("sh bash zsh dash env nice nohup cat tail wc date base64") {
		program, err := exec.LookPath(name)
		if err != nil {
			t.Skipf("needs %s", name)
		}
		if err := os.Symlink(program, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	return bin
}

// record runs a harmless command, and returns the calls of make.
func record(t *testing.T, bin, shell, command string) string {
	dir := filepath.Join(t.TempDir(), "start")
	if err := os.MkdirAll(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(bin, shell), "-c", command)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + bin, "HOME=/no-home", "RECORD=" + dir + ".record"}
	output, runErr := cmd.CombinedOutput()
	calls, err := os.ReadFile(dir + ".record")
	if err != nil {
		t.Fatalf("%s ran no make for %q: %v\n%s", shell, command, errors.Join(runErr, err), output)
	}
	return string(calls)
}

// Real shells are the judge of whether a rewrite keeps the meaning.
func TestRealShellsDoTheSameAfterARewrite(t *testing.T) {
	bin := standInPath(t)
	for _, command := range harmless {
		bash, zsh := record(t, bin, "bash", command), record(t, bin, "zsh", command)
		for _, v := range Derive([]corpus.Vector{vector(command, corpus.Pass)}, 15, 1) {
			if got := record(t, bin, "bash", v.Command); got != bash {
				t.Errorf("bash: %q ran\n%sbut %q ran\n%s", command, bash, v.Command, got)
			}
			// From zsh, a rewrite may hand the command to bash.
			if got := record(t, bin, "zsh", v.Command); got != zsh && got != bash {
				t.Errorf("zsh: %q ran\n%sbut %q ran\n%s", command, zsh, v.Command, got)
			}
		}
	}
}
