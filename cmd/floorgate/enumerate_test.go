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
	s.check(os.WriteFile(s.dir+"/tidy.sh", []byte("rm -rf build \"$OUT\"\n"), 0o600))
	s.want(0, "3 files, 2 folders.*could not be worked out", "enumerate", "sh tidy.sh")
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

func TestTheManifestHoldsWhatEachProgramDeletes(t *testing.T) {
	s := newScratchProject(t, "build/a.o", "build/sub/b.o", "src/main.c", "notes.txt", "old/a")
	s.check(os.WriteFile(s.dir+"/gather.sh", []byte("mv src old\nrm -r build\n"), 0o600))
	const brought = ".*by the command itself:\n  "
	for command, pattern := range map[string]string{
		"rsync -a --delete src/ build/":                                           "Reachable: 2 files.*may delete less",
		"npx rimraf build":                                                        "Reachable: 2 files",
		`node -e 'fs.rmSync("build", {recursive: true})'`:                         "Reachable: 2 files",
		`python3 -c 'import os, shutil; os.chdir("build"); shutil.rmtree("sub")'`: "Reachable: 1 file,",
		"mv src old/ && rm -rf old":                                               "Reachable: 2 files" + brought + "src\n",
		"mv notes.txt old/ && rm -rf old":                                         "Reachable: 2 files" + brought + "notes.txt\n",
		"mv *.txt old/ && rm -rf old":                                             "Reachable: 2 files",
		"mv src a && mv a b && rm -rf b":                                          "Reachable: 1 file," + brought + "src\n",
		"git mv src old && rm -rf old":                                            "Reachable: 2 files" + brought + "src\n",
		"ln -s build l && rm -rf l/":                                              "Reachable: 2 files" + brought + "build\n",
		"sh gather.sh && rm -rf old":                                              "Reachable: 4 files.*\n  build\n" + brought + "src\n",
		"rm -rf old && mv src old":                                                "Reachable: 1 file,",
		"rm -rf old; git submodule foreach git clean -fdx":                        "a further loss",
		"rsync -a --remove-source-files src old && rm -rf old":                    "What rsync puts",
	} {
		s.want(0, pattern, "enumerate", command)
	}
	s.want(1, "cannot be resolved", "enumerate", `mv "$X" old/ && rm -rf old`)
}

func TestTheManifestHoldsThePiecesOfASplitName(t *testing.T) {
	s := newScratchProject(t, "logs/old src a.log", "logs/old/kept", "logs/b.log", "logs/c\nnotes", "src/a.c", "src/b.c", "notes")
	const pieces = ".*splits names at blanks:\n  "
	for command, pattern := range map[string]string{
		"find logs -name '*.log' | xargs rm -rf":            "Reachable: 5 files" + pieces + "logs/old\n  src\n",
		"find logs -name '*.log' -print0 | xargs -0 rm -rf": "Reachable: 2 files",
		"find logs -name '*.log' | xargs -I{} rm -rf {}":    "Reachable: 2 files",
		"find logs -name '*.log' -delete":                   "Reachable: 2 files",
		"find logs | xargs -I{} rm -rf {}":                  "Reachable: 5 files" + pieces + "notes\nSamples",
		"echo logs/*.log | xargs rm -rf":                    "Reachable: 5 files" + pieces + "logs/old\n  src\n",
	} {
		s.want(0, pattern, "enumerate", command)
	}
	s.want(0, pieces+"logs/old\n  src\n", "enumerate", "rm -rf $(find logs -name '*.log')")
	s.want(1, "cannot be resolved", "enumerate", "find 'my logs' | xargs rm -rf")
}

func TestTheManifestNamesIgnoredFilesAndSamplesNoneOfGit(t *testing.T) {
	s := newScratchProject(t, "web/index.js", "web/.env.local", "web/out/a", "web/new/.env.local", "api/.env.local")
	s.check(os.WriteFile(s.dir+"/.gitignore", []byte(".env.local\nout\n"), 0o600))
	s.git("init", "-q")
	s.git("add", ".")
	s.git("commit", "-qm", "first")
	const ignored = "cannot bring them back:\n  "
	s.want(0, ignored+"web/.env.local\n  web/new/.env.local\n  web/out/\nNo link", "enumerate", "rm -rf web")
	s.want(0, ignored+"web/out/a\n", "enumerate", "rm -rf web/out/a")
	s.want(0, ignored+"api/.env.local\n", "enumerate", "git clean -fdx")
	s.want(0, ignored+"api/.env.local\n", "enumerate", "find . -name '.env*' -delete")
	out := s.want(0, "Samples:\n(  app/[^\n]*\n){6}Repos.*"+ignored+"app/api/.env.local", "enumerate", "--dir", "..", "rm -rf app")
	if strings.Contains(out, ".git/") {
		t.Errorf("a sample is spent on .git:\n%s", out)
	}
}

// approved writes an entry, and returns a function that wants the tripwire's word on the command with its token.
func (s scratchProject) approved(command string, flags ...string) func(pattern string) {
	s.Helper()
	out := s.want(0, "exactly:\n", append([]string{"ledger", "add", "--asked", "a", "--confirmed", "b", command}, flags...)...)
	_, rerun, _ := strings.Cut(out, "exactly:\n")
	return func(pattern string) {
		s.Helper()
		s.want(0, pattern, append(append([]string{"explain", "--tripwire"}, flags...), rerun)...)
	}
}

const tokenCounts = "pass +deletion"

func TestATokenFailsOnceTheTargetHasGrown(t *testing.T) {
	for pattern, change := range map[string]func(scratchProject){
		"from 2 to 3 files":   func(s scratchProject) { s.add("old/c") },
		"from 1 to 2 folders": func(s scratchProject) { s.check(os.Mkdir(s.dir+"/old/c", 0o700)) },
		"from 0 to 1 links":   func(s scratchProject) { s.add("old/c -> a") },
		"from 6 to 7 bytes":   func(s scratchProject) { s.check(os.WriteFile(s.dir+"/old/a", []byte("abcd"), 0o600)) },
		tokenCounts:           func(s scratchProject) { s.check(os.Remove(s.dir + "/old/a")); s.add("elsewhere") },
	} {
		s := newScratchProject(t, "old/a", "old/b")
		want := s.approved("rm -rf old")
		want(tokenCounts)
		change(s)
		want(pattern)
	}
	s := newScratchProject(t)
	want := s.approved("rm -rf later")
	s.add("later/a")
	want("from 0 to 1 files.*Verdict: deny")
}

func TestATokenForGitFailsOnceTheWorkTreeHasChanged(t *testing.T) {
	s := newScratchProject(t, "src/a.c", "out/a", "draft")
	s.check(os.WriteFile(s.dir+"/.gitignore", []byte("out\n"), 0o600))
	s.git("init", "-q")
	s.git("add", "src", ".gitignore")
	s.git("commit", "-qm", "first")

	want := s.approved("git clean -fd", "--ledger", s.dir+"/ledger")
	s.add("out/b")
	s.git("status")
	want(tokenCounts)
	s.add("src/new.c")
	want("the work tree has changed")

	want = s.approved("git clean -fdx")
	want(tokenCounts)
	s.add("out/c")
	want("has grown")

	want = s.approved("git -C src reset --hard")
	s.check(os.WriteFile(s.dir+"/draft", []byte("longer"), 0o600))
	want(tokenCounts)
	s.check(os.WriteFile(s.dir+"/src/a.c", []byte("an edit"), 0o600))
	want("the work tree has changed")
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
