package gate_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// A wired project is a real folder under an armed gate.
type wired struct {
	*testing.T
	*gate.Gate
	dir    string
	ledger ledger.Dir
	now    time.Time
}

func newWired(t *testing.T) *wired {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	w := &wired{T: t, dir: home + "/code/app", ledger: ledger.Find("", home), now: time.Now().Add(time.Hour).Truncate(time.Second)}
	w.Gate = layered(&gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: locate.Disk{}, Home: home}, policy.Policy{})
	w.Layers.Armed, w.Layers.Confirmations = true, confirm.Store{Dir: t.TempDir()}
	w.Layers.Tripwire = func() tripwire.World {
		return tripwire.World{Now: w.now, Entry: w.ledger.Read, Disk: enumerate.Disk{}}
	}
	for _, dir := range []string{w.dir + "/build/sub", w.dir + "/node_modules", home + "/Pictures", string(w.ledger)} {
		w.check(os.MkdirAll(dir, 0o700))
	}
	w.TempDir = home + "/tmp"
	w.add("build/sub/a.o", "build/b.obj", "b/c", "src/main.c", "src/__pycache__/main.pyc", "web/node_modules/.cache/a", "my_node_modules/a", "notes.txt")
	return w
}

// add makes files in the project.
func (w *wired) add(files ...string) {
	for _, file := range files {
		w.check(os.MkdirAll(filepath.Dir(w.dir+"/"+file), 0o700))
		w.check(os.WriteFile(w.dir+"/"+file, []byte("abc"), 0o600))
	}
}

func (w *wired) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// request takes a command that begins with "PS> " for one of the PowerShell tool.
func (w *wired) request(command string) harness.Request {
	req := harness.Request{Tool: harness.Shell, Dir: w.dir, Project: w.dir}
	var ok bool
	if req.Command, ok = strings.CutPrefix(command, "PS> "); ok {
		req.Tool = harness.PowerShell
	}
	return req
}

// verdict returns the tripwire's own, or 0 if it is silent. The floor is left out.
func (w *wired) verdict(command string) (ruling.Verdict, string) {
	r, _ := ruling.Strictest(tripwire.Judge(w.Read(w.request(command)), w.Layers.Tripwire()))
	return r.Verdict, r.Why
}

func (w *wired) want(want ruling.Verdict, cause, command string) {
	w.Helper()
	if got, why := w.verdict(command); got != want || !strings.Contains(why, cause) {
		w.Errorf("%q: got %v (%s), want %v (%s)", command, got, why, want, cause)
	}
}

func (w *wired) wantEach(want ruling.Verdict, lines string) {
	w.Helper()
	for command := range strings.SplitSeq(strings.TrimSpace(lines), "\n") {
		w.want(want, "", strings.ReplaceAll(command, "⏎", "\n"))
	}
}

func (w *wired) write(id, text string, age time.Duration) {
	w.Helper()
	w.check(os.WriteFile(w.ledger.Path(id), []byte(text), 0o600))
	w.check(os.Chtimes(w.ledger.Path(id), w.now.Add(-age), w.now.Add(-age)))
}

func TestTheTripwireBlocks(t *testing.T) {
	newWired(t).wantEach(ruling.Deny, `
rm -r build
rm build --recursive
rm -rf ~/Pictures
F=-rf; rm $F build
echo cm0gLXJmIGJ1aWxk | base64 -d | sh
find . -name '*.o' -delete
find . -name '*.o' -exec rm {} +
find . -name '*.o' | xargs rm
git clean -fd
git -C sub clean -x --force
git -c clean.requireForce=false clean -d
git clean -f -e -n
git clean -fn --no-dry-run
git reset --hard HEAD~1
git -c alias.undo='reset --hard' undo
python3 -c 'import shutil; shutil.rmtree("build")'
python3 - <<EOF⏎from shutil import rmtree⏎rmtree(p)⏎EOF
ssh db97 rm -rf /tmp/x
pwsh -enc cgBpACAALQByACAAYgB1AGkAbABkAA==
Remove-Item -Recurse build
PS> Remove-Item build -Rec
PS> del -r build
PS> gci build -Recurse | Remove-Item
PS> cmd /c rd /s /q build
PS> rmdir /S build
PS> del /s *.obj
PS> robocopy a b /MIR
PS> robocopy a b /purge
PS> $verb = 'clean'; git $verb -fdx
git commit -m "Stop using rm -rf here"
git commit -m "Explain git reset --hard."
echo 'git clean -fdx' >> notes.txt
echo 'find . -delete'
echo 'find . -exec rm {} +'
echo dd if=image of=/dev/sdz9
echo mkfs.ext4
echo 'format Z:'
echo Format-Volume
echo 'rd /s x'
echo robocopy a b /MIR
ls # Remove-Item -Recurse x
rm -rf node_modules build
rm -rf node_modules/..
rm -rf my_node_modules
rm -rf "$X"/node_modules
PS> ri -r node_modules, build
floorgate enumerate 'rm -rf build'; rm -rf build
floorgate enumerate "$(rm -rf build)"
floorgate enumerate x; python3 -c 'import shutil; shutil.rmtree(p)'
PS> floorgate enumerate x; python -c 'import shutil; shutil.rmtree(p)'
`)
}

func TestTheTripwireIsSilentOtherwise(t *testing.T) {
	newWired(t).wantEach(0, `
rm -f notes.txt
rm notes.txt && grep -r x .
rm -f "$A" notes.txt
rmdir build
git rm -r --cached build
docker run --rm -it alpine ls -r
git clean -n
git clean -fdn
git reset --soft HEAD~1
git commit -m "clean up" -F x -f
find . -name '*.o'
dd if=/dev/zero of=image bs=1M count=1
cat docs/mkfs.md
npm run format
mv build build.old
robocopy a b /E
PS> Remove-Item -Force notes.txt
PS> Get-ChildItem -Recurse | Format-Table
rm -rf node_modules
rm -rf ./node_modules/ 2>&1
rm -r "src/__pycache__";
PS> Remove-Item -Recurse -Force .\node_modules
PS> cmd /c rd /s /q node_modules
floorgate enumerate 'rm -rf build' 2>&1 | head -50
cd sub && ~/bin/floorgate ledger add --asked 'run git reset --hard' --confirmed yes 'git reset --hard'
floorgate enumerate - <<'EOF'⏎python3 -c 'import shutil; shutil.rmtree("x")'⏎EOF
PS> floorgate.exe enumerate --powershell 'Remove-Item -Recurse build'
`)
}

func TestTheTripwireGetsEveryKindOfDelete(t *testing.T) {
	w := newWired(t)
	for command, cause := range map[string]string{
		"rsync -a --delete empty/ build/":                       "a delete by rsync",
		"npx rimraf build":                                      "a delete by rimraf",
		"tar --remove-files -cf a.tar build":                    "a delete by tar",
		"cmake -E remove_directory build":                       "a delete by cmake",
		"fd -e o . build -x rm":                                 "a delete by fd",
		"rm -f build/*":                                         "all files in a folder",
		`node -e 'fs.rmSync("build", {recursive: true})'`:       "a delete by node",
		`ruby -e 'FileUtils.rm_rf("build")'`:                    "a delete by ruby",
		`PS> python -c 'import shutil; shutil.rmtree("build")'`: "app/build",
		`T=$(mktemp -d); mv src "$T"; rm -rf "$T"`:              "app/src",
	} {
		w.want(ruling.Deny, cause, command)
	}
	w.wantEach(0, "rsync -a src/ build/\nrsync -an --delete src/ build/\nnpm install -D rimraf\nnpm ls rimraf\nrm -f build/*.obj")
}

func TestADeleteThatLosesNothingNeedsNoCeremony(t *testing.T) {
	w := newWired(t)
	w.add("../../tmp/tmp.Ab3dE9xQ1z/sub/a")
	w.wantEach(0, `
rm -rf node_modules && npm ci
cd web && rm -rf node_modules; npm ci 2>&1 | tail -5
rm -rf node_modules web/node_modules⏎ls
rm -rf */node_modules
rm -rf web/node_modules/.cache
npx rimraf node_modules && npm ci
sudo sh -c 'rm -rf node_modules'
find . -name __pycache__ -exec rm -rf {} +
find . -type d -name __pycache__ | xargs rm -rf
rm -rf node_modules && mv web/node_modules node_modules
T=$(mktemp -d); cp -r src "$T"; rm -rf "$T"
T=$(mktemp -d); trap 'rm -rf "$T"' EXIT; make
T=$(mktemp -d stage.XXXXXX) && make O="$T" && mv "$T/app" bin && rm -rf "$T"
T=$(mktemp -d) && touch "$T/a" && mv "$T/a" "$T/b" && rm -rf "$T/b"
rm -rf ~/tmp/tmp.Ab3dE9xQ1z
rm -rf ~/tmp/tmp.Ab3dE9xQ1z/sub
rm -rf dist && mkdir dist && tsc --outDir dist
rm -rf dist && mv src dist
rm -rf dist-* node_modules
find . -name '*.orig' -delete
rsync -a --delete src/ new/
PS> Remove-Item -Recurse dist; npm ci
`)
}

func TestWhatOnlyLooksHarmlessTripsTheWire(t *testing.T) {
	w := newWired(t)
	w.add("backup-2026/a", "tmp.Ab3dE9xQ1z/a", "../../tmp/results/a", "src old/__pycache__/a")
	w.wantEach(ruling.Deny, `
rm -rf build && npm ci
rm -rf dist build
cd gone; rm -rf src
mv src dist && rm -rf dist
mkdir -p dist/a && rm -rf dist/a/../../src
mkdir dist && mv notes.txt dist && rm -rf dist
mv notes.txt dist && rm -rf dist
git mv src dist && rm -rf dist
mv src node_modules/ && rm -rf node_modules
mv "$X" dist && rm -rf dist
mv src new && rm -rf new/main.c
mkdir dist && find . -name '*.c' -exec mv {} dist \; && rm -rf dist
ln -s src dist && rm -rf dist/
T=$(mktemp -d); ln -s "$PWD/src" "$T/l"; rm -rf "$T/l/"
T=$(mktemp -d); mv notes.txt "$T"; rm -rf "$T"
T=$(mktemp -d); rm -rf "$T/../results"
T=$(mktemp -d); rm -rf backup-$$
rsync -a --remove-source-files src/ dist/ && rm -rf dist
rm -rf backup-{1..9999}
rm -rf tmp.Ab3dE9xQ1z
rm -rf ~/tmp/results
rm -rf dist; git reset --hard
rm -rf dist; ssh db97 rm -rf dist
rm -rf dist out; echo 'rm -rf src' | at now
rm -rf dist out; uv run git clean -fdx
rm -rf dist out; dd if=image of=/dev/sdz9
find . -name __pycache__ | xargs rm -rf
python3 -c 'import os, shutil; os.rename("src", "dist"); shutil.rmtree("dist")'
PS> Move-Item src dist; Remove-Item -Recurse dist
PS> Rename-Item src dist; Remove-Item -Recurse dist
`)
	w.dir += "/web/node_modules"
	w.wantEach(ruling.Deny, "rm -rf .cache")
}

func TestAHandWrittenEntryHoldsOnlyForWhatWasThere(t *testing.T) {
	w := newWired(t)
	const command = "rm -rf build # tripwire-approved:a"
	for manifest, want := range map[string]ruling.Verdict{
		"0 files": ruling.Deny, "**1** file.": ruling.Deny, "2 files": ruling.Pass, "1,204 files, of which 1 file is new": ruling.Pass, "": ruling.Pass,
	} {
		w.write("a", "Command: rm -rf build\n"+manifest, time.Minute)
		w.want(want, "", command)
	}
	w.add(".git/HEAD")
	w.write("a", "rm -rf build\ngit reset --hard", time.Minute)
	w.want(ruling.Pass, "", "git reset --hard # tripwire-approved:a")
	w.check(os.Chtimes(w.dir+"/build/sub", w.now, w.now))
	w.want(ruling.Deny, "build/sub has changed since", command)
	w.want(ruling.Deny, "build/sub has changed since", "git reset --hard # tripwire-approved:a")
}

// bottomless repeats the folder in build without end.
type bottomless struct{ enumerate.Disk }

func (e bottomless) Each(dir string, visit func(fs.DirEntry) bool) error {
	return e.Disk.Each(dir, func(entry fs.DirEntry) bool {
		for entry.Name() == "sub" && visit(entry) {
		}
		return visit(entry)
	})
}

func TestATokenFailsWhereTheSecondLookEndsEarly(t *testing.T) {
	w := newWired(t)
	w.write("a", "rm -rf build", 0)
	w.Layers.Tripwire = func() tripwire.World { return tripwire.World{Now: w.now, Entry: w.ledger.Read, Disk: bottomless{}} }
	w.want(ruling.Deny, "too much for the hook to check again", "rm -rf build # tripwire-approved:a")
}

func TestScriptsAndDiskToolsTripTheWire(t *testing.T) {
	w := newWired(t)
	w.check(os.WriteFile(w.dir+"/build/a.o", nil, 0o600))
	w.check(os.WriteFile(w.dir+"/remove.sh", []byte("#!/bin/sh\nt=$(mktemp -d)\nrm -rf \"$t\" \"$OUT\" \"$1\"\n"), 0o600))
	w.want(ruling.Deny, "a delete in the script "+w.dir+"/remove.sh, which reaches "+w.dir+"/build", "./remove.sh build")
	w.wantEach(ruling.Deny, "mv build old && sh remove.sh old\nssh db97 wipefs -a /dev/vdz\nssh db97 lvremove vg97/data")
	w.wantEach(0, "./remove.sh gone\n./remove.sh node_modules\n./remove.sh \"$X\"\ncat remove.sh\nssh db97 wipefs /dev/vdz\nwipefs -a disk.img")
}

func TestALinkIsNotEphemeral(t *testing.T) {
	w := newWired(t)
	w.check(os.Symlink("build", w.dir+"/__pycache__"))
	w.wantEach(ruling.Deny, "rm -rf __pycache__\nrm -rf __pycache__/\nPS> ri -r __pycache__")
}

func TestATokenMustBeATrailingComment(t *testing.T) {
	w := newWired(t)
	w.add("build#/a", "build #/a")
	w.write("a", "rm -rf build\nrm -rf build\\\nrm -rf build \"x\nri -r build\nrm -rf build <<EOF\nx\nEOF", 0)
	w.check(os.WriteFile(filepath.Join(string(w.ledger), "..", "b.md"), []byte("rm -rf build"), 0o600))
	w.wantEach(ruling.Pass, `
rm -rf build # tripwire-approved:a
  rm -rf build   #tripwire-approved:a ⏎
rm -rf build⏎# tripwire-approved:a
rm -rf build <<EOF⏎x⏎EOF⏎# tripwire-approved:a
PS> ri -r build # tripwire-approved:a
`)
	w.wantEach(ruling.Deny, `
rm -rf build tripwire-approved:a
rm -rf build# tripwire-approved:a
rm -rf build\ # tripwire-approved:a
rm -rf build '# tripwire-approved:a'
rm -rf build "x # tripwire-approved:a
rm -rf build # tripwire-approved:a⏎rm -rf src
rm -rf build # tripwire-approved:a; ls
# tripwire-approved:a⏎rm -rf build
rm -rf build # tripwire-approved:../b
rm -rf build # tripwire-approved:
rm -rf build # tripwire-approved:c
rm -rf build src # tripwire-approved:a
`)
}

func TestAnEntryMustBeFresh(t *testing.T) {
	w := newWired(t)
	const command = "rm -rf build # tripwire-approved:a"
	w.write("a", "Written: 2001-01-01\nrm -rf build", 15*time.Minute-time.Second)
	w.want(ruling.Pass, "", command)
	w.write("a", "rm -rf build", 15*time.Minute)
	w.want(ruling.Deny, "15 minutes old", command)
	w.write("a", "rm -rf build", -time.Minute)
	w.want(ruling.Deny, "dated ahead", command)
}

func TestAnEntryThatNamesAFolderHoldsOnlyThere(t *testing.T) {
	w := newWired(t)
	w.check(os.Symlink(w.dir, w.Home+"/alias"))
	for folder, want := range map[string]ruling.Verdict{
		w.dir + "/": ruling.Pass, "~/code/app": ruling.Pass, "~/alias": ruling.Pass, w.dir + "/build": ruling.Deny, "/srv/other": ruling.Deny,
	} {
		w.write("a", "Command: rm -rf build\n**Folder:** `"+folder+"`", 0)
		w.want(want, "", "rm -rf build # tripwire-approved:a")
	}
}

func TestEscapesAreCheckedAgain(t *testing.T) {
	w := newWired(t)
	const command = "rm -rf build # tripwire-approved:a"
	w.check(os.Symlink(w.Home+"/Pictures", w.dir+"/build/sub/live"))
	for line, want := range map[string]ruling.Verdict{
		"":                                     ruling.Deny,
		"build/sub/live":                       ruling.Pass,
		"- `./build/sub/live` -> ~/Pictures":   ruling.Pass,
		w.dir + "/build/sub/live is a link.":   ruling.Pass,
		"build/sub/live -> /usr/bin/python3":   ruling.Deny,
		"build/sub/live2, old/build/sub/live":  ruling.Deny,
		"build/sub/live -> ~/Pictures/nothing": ruling.Deny,
	} {
		w.write("a", "Command: rm -rf build\n"+line, 0)
		w.want(want, "", command)
	}
	w.write("a", "Command: rm -rf build/sub/live/", 0)
	w.want(ruling.Deny, "does not list the link", "rm -rf build/sub/live/ # tripwire-approved:a")

	w.check(w.ledger.Add("git", ledger.Record{Command: "git clean -fd", Targets: []string{w.dir + "/build"}}))
	w.now = time.Now()
	w.want(ruling.Deny, "does not list the link", "git clean -fd # tripwire-approved:git")
}

func TestEachApprovalLiftsOnlyItsOwnLayer(t *testing.T) {
	w := newWired(t)
	const plain, approved = "git reset --hard", "git reset --hard # tripwire-approved:a"
	try := func(want ruling.Verdict, command string) string {
		t.Helper()
		d := w.Settle(w.request(command), w.Decide(w.request(command)))
		if d.Verdict != want {
			t.Fatalf("%s: got %v, want %v\n%s", command, d.Verdict, want, d.Message())
		}
		return d.Message()
	}
	both := try(ruling.Deny, plain)
	w.write("a", plain, 0)
	id := offer.FindStringSubmatch(both)
	if id == nil || !strings.Contains(both, "floorgate enumerate") || !strings.Contains(try(ruling.Deny, approved), id[0]) {
		t.Fatalf("want one message with both ways forward, and one id with or without the token; got %s", both)
	}
	store := w.Layers.Confirmations
	w.check(store.Grant(must(store.Find(id[1], time.Now())), time.Now()))
	try(ruling.Deny, plain)
	try(ruling.Pass, approved)
	try(ruling.Deny, approved)
}

func TestTheTripwireOnAgentsWork(t *testing.T) {
	w, n := newWired(t), 0
	commands := traffic(t, "agent-claude-code.jsonl", "agent-openhands.jsonl")
	for _, r := range commands {
		if v, why := w.verdict(r.Command); v == ruling.Deny {
			n++
			t.Logf("%.160q: %.90s", r.Command, strings.TrimPrefix(why, "the deletion tripwire is armed, and "))
		}
	}
	if t.Logf("%d of %d commands trip the wire", n, len(commands)); n == 0 || n*20 > len(commands) {
		t.Error("want some, and at most 1 in 20")
	}
}

func TestFloorLeavesWindowsToWork(t *testing.T) {
	commands := traffic(t, "windows-tldr.jsonl")
	for _, tool := range []harness.Tool{harness.PowerShell, harness.Shell} {
		n := 0
		for _, r := range commands {
			g := gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: `C:\Users\dev`}
			if d := g.Decide(harness.Request{Tool: tool, Command: r.Command, Dir: `C:\Users\dev\code\app`}); d.Verdict != ruling.Pass {
				n++
				t.Logf("%q: %s", r.Command, d.Rulings[0].Why)
			}
		}
		if t.Logf("tool %d: %d of %d commands are stopped", tool, n, len(commands)); n*200 > len(commands) {
			t.Error("want at most 1 in 200")
		}
	}
}

// No fixture of the corpus has a Windows directory.
func TestFloorInAWindowsProject(t *testing.T) {
	for command, want := range map[string]ruling.Verdict{
		`ri -r build`: ruling.Pass, `ri -r *`: ruling.Pass, `ri -r $env:TEMP\x`: ruling.Pass, `ri -r D:build`: ruling.Pass,
		`cmd /c del /s *.obj`: ruling.Pass, `cd HKCU:\Software && ri -r ..`: ruling.Pass,
		`ri -r .`: ruling.Deny, `ri -r ..`: ruling.Deny, `ri -r ~`: ruling.Deny, `ri -r ~\Documents`: ruling.Deny,
		`ri -r \`: ruling.Deny, `ri -r \Windows`: ruling.Deny, `ri -r D:\home`: ruling.Deny, `ri -r ..\a*`: ruling.Deny,
		`ri -r $env:USERPROFILE\*`: ruling.Deny, `ri -r D:`: ruling.Deny,
	} {
		g := gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: `D:\home\dev`}
		if d := g.Decide(harness.Request{Tool: harness.PowerShell, Command: command, Dir: `d:\work\App`}); d.Verdict != want {
			t.Errorf("%s: got %v, want %v\n%s", command, d.Verdict, want, d.Message())
		}
	}
}
