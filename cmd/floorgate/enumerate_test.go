package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A scratchProject is a project in a scratch home. Its deletes are only ever enumerated and judged.
type scratchProject struct {
	*testing.T
	home, dir string
}

func newScratchProject(t *testing.T, files ...string) scratchProject {
	home, err := filepath.EvalSymlinks(t.TempDir())
	s := scratchProject{t, home, home + "/code/app"}
	s.check(err)
	s.check(os.MkdirAll(s.dir, 0o700))
	s.add(files...)
	return s
}

func (s scratchProject) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// add makes files, and links from entries such as "a -> b".
func (s scratchProject) add(entries ...string) {
	s.Helper()
	for _, entry := range entries {
		name, to, isLink := strings.Cut(entry, " -> ")
		p := filepath.Join(s.dir, name)
		if s.check(os.MkdirAll(filepath.Dir(p), 0o700)); isLink {
			s.check(os.Symlink(to, p))
		} else {
			s.check(os.WriteFile(p, []byte("abc"), 0o600))
		}
	}
}

func (s scratchProject) git(args ...string) {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		s.Skip("git is not on PATH")
	}
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// want runs a verb, and wants its exit code and a pattern in its output.
func (s scratchProject) want(code int, pattern string, args ...string) string {
	s.Helper()
	var out strings.Builder
	got := run(args, system{
		stdin: strings.NewReader(""), stdout: &out, stderr: &out, now: time.Now, getwd: func() (string, error) { return s.dir, nil },
		getenv: func(name string) string { return map[string]string{"HOME": s.home}[name] },
	})
	if got != code || !regexp.MustCompile("(?s)"+pattern).MatchString(out.String()) {
		s.Errorf("%q: got exit %d, want %d and %q in:\n%s", args, got, code, pattern, &out)
	}
	return out.String()
}

func TestEnumerateReadsEachKindOfDelete(t *testing.T) {
	s := newScratchProject(t, "build/a.o", "build/sub/b.o", "build/c.txt", "d.o")
	for command, pattern := range map[string]string{
		"cd build && rm -r sub":                              "1 file, 1 folder",
		"find . -name '*.o' -delete":                         "3 files, 0 folders",
		"find build -name '*.o' -o -name '*.txt' -delete":    "3 files, 2 folders.*may delete less",
		`python3 -c 'import shutil; shutil.rmtree("build")'`: "3 files, 2 folders",
		`Remove-Item -Recurse .\build`:                       "3 files, 2 folders",
		"cmd /c del /s b.o":                                  "1 file, 0 folders",
		"robocopy empty build /MIR":                          "3 files, 1 folder",
		"rm -rf gone":                                        "0 files.*do not exist:\n  gone",
		"echo rm -rf build":                                  "its targets could not be worked out",
		"ssh db97 rm -rf /srv/x":                             "another machine",
	} {
		s.want(0, pattern, "enumerate", command)
	}
	s.want(0, "3 files", "enumerate", "$d = 'build'; ri -r $d", "--powershell")
	s.want(0, "1 file", "enumerate", "--dir", "build", "rm -r sub")
	s.want(1, "HARD STOP:\n  cannot be resolved", "enumerate", `rm -rf "$X"`)
	s.want(1, "cannot be resolved", "enumerate", `python3 -c 'import shutil; shutil.rmtree(p)'`)
	s.want(1, "no delete", "enumerate", "ls")
	s.want(1, "cannot be read to its end", "enumerate", `rm -rf "build`)
	s.want(1, "is not a folder", "enumerate", "--dir", "gone", "rm -r x")
	s.want(2, "one quoted argument", "enumerate", "rm", "build")
}

func TestEnumerateAsksGitAndRunsNothingOfTheRepository(t *testing.T) {
	s := newScratchProject(t, "src/kept.c", "src/edited.c", "vendor/lib/a.c")
	s.check(os.WriteFile(s.dir+"/.gitignore", []byte("out\nvendor\n"), 0o600))
	s.check(os.WriteFile(s.dir+"/.gitattributes", []byte("*.c filter=spy\n"), 0o600))
	for _, dir := range []string{".", "vendor/lib"} {
		s.git("-C", dir, "init", "-q")
		s.git("-C", dir, "add", ".")
		s.git("-C", dir, "commit", "-qm", "first")
	}
	s.check(os.WriteFile(s.dir+"/vendor/lib/a.c", []byte("stashed"), 0o600))
	s.git("-C", "vendor/lib", "stash", "-q")
	s.check(os.WriteFile(s.dir+"/src/edited.c", []byte("xyz"), 0o600))
	s.add("new é\n.txt", "out/a", "vendor/lib/b.c")
	for _, key := range []string{"filter.spy.clean", "core.fsmonitor"} {
		s.git("config", key, "touch '"+s.home+"/ran'; cat")
	}
	s.git("config", "filter.spy.required", "true")

	s.want(0, "vendor/lib: 1 untracked path, 1 unpushed commit, 1 stashed change\n", "enumerate", "rm -rf vendor")
	s.want(0, "in the targets, of .*/app: 1 changed file\n", "enumerate", "rm -rf src")
	s.want(0, `1 file, 0 folders.*new é\\n.txt`, "enumerate", "git clean -fd")
	s.want(0, "1 file, 1 folder", "enumerate", "git clean -fdX out")
	s.want(0, "Targets:\n  src/edited.c\n", "enumerate", "git -C src reset --hard")
	s.want(1, "cannot be read: .*git: ", "enumerate", "git reset --hard no-such-revision")
	if out := s.want(0, "", "enumerate", "rm -rf out"); strings.Contains(out, "unsaved") {
		t.Errorf("an ignored folder holds no work of git's:\n%s", out)
	}
	for name, want := range map[string]bool{s.home + "/ran": false, s.dir + "/out/a": true, s.dir + "/new é\n.txt": true} {
		if _, err := os.Stat(name); (err == nil) != want {
			t.Errorf("%s: got %v, want it to exist: %v", name, err, want)
		}
	}
}

func TestLedgerAddWantsEachStopAccepted(t *testing.T) {
	s := newScratchProject(t, "../python", ".venv/python -> ../../python", ".venv/python3 -> python")
	add := func(code int, pattern string, more ...string) string {
		t.Helper()
		return s.want(code, pattern, append([]string{"ledger", "add", "--asked", "redo it", "--confirmed", "yes", "rm -rf .venv"}, more...)...)
	}
	s.want(2, "ask them first", "ledger", "add", "--asked", "redo it", "rm -rf .venv")
	add(2, "an id is", "--id", "../a")
	refusal := add(1, "python3 has not been accepted", "--accept", ".venv/python")
	s.want(0, "No entries", "ledger", "list")
	digest := regexp.MustCompile(`--accept-all (\w+)`).FindStringSubmatch(refusal)[1]

	add(0, "rm -rf .venv # tripwire-approved:a\n", "--accept", "./.venv/python", "--accept", s.dir+"/.venv/python3", "--id", "a")
	add(1, "exists already", "--accept-all", digest, "--id", "a")
	s.want(0, "Verdict: pass", "explain", "--tripwire", "rm -rf .venv # tripwire-approved:a")

	s.check(os.Remove(s.dir + "/.venv/python3"))
	s.add(".venv/python3 -> ../..")
	s.want(0, "does not list the link.*Verdict: deny", "explain", "--tripwire", "rm -rf .venv # tripwire-approved:a")
	add(1, "no longer those", "--accept-all", digest)

	old := time.Now().Add(-time.Hour)
	s.check(os.Chtimes(s.home+"/.claude/deletion-ledger/a.md", old, old))
	s.want(0, "expired +a +rm -rf .venv", "ledger", "list")
}

func TestTheCommandThatLedgerAddPrintsIsApproved(t *testing.T) {
	s := newScratchProject(t, "build/a")
	for _, command := range []string{" rm -rf build\n", "rm -rf build # old", "xargs rm -r <<EOF\nbuild\nEOF", "rm -rf `echo build`", `Remove-Item -Recurse build\`} {
		out := s.want(0, "exactly:\n", "ledger", "add", "--asked", "a", "--confirmed", "b", command)
		_, rerun, _ := strings.Cut(out, "exactly:\n")
		s.want(0, "Verdict: pass", "explain", "--tripwire", rerun)
	}
}
