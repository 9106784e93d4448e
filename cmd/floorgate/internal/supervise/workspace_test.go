//go:build unix

package supervise_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRewritingAndForcePushingInTheMirrorLeavesTheOperatorAlone(t *testing.T) {
	w := newWorld(t)
	w.sh(`git commit -q --allow-empty -m second; git branch keep; git tag v1
		git init -q --bare ../upstream.git; git remote add origin "$HOME/code/upstream.git"; git push -q -u origin main keep`)
	// As inside a hook, where git has tied the environment to the operator's repository.
	w.env = append(w.env, "GIT_DIR="+w.repo+"/.git", "GIT_INDEX_FILE="+w.repo+"/.git/index")
	before := w.snapshot(filepath.Dir(w.repo))
	out := w.run(0, "rewrite", `
		test -z "$(find "$(git rev-parse --git-common-dir)" -type f \( -links +1 -o -name alternates \))"
		git reset -q --hard HEAD~1; git commit -q --amend -m 'chore: rewritten'
		git branch -f main; git branch -D keep; git tag -d v1; git config user.name Other
		for push in '' --force --mirror '--force origin main' '--force --mirror origin' 'origin :keep'; do
			if git push $push 2>/dev/null; then echo "pushed $push"; fi
		done
		git reflog expire --expire=now --all; git gc -q --prune=now`).lacks("pushed")
	if diff := cmp.Diff(before, w.snapshot(filepath.Dir(w.repo))); diff != "" {
		t.Errorf("the repository or its upstream changed (-want +got):\n%s", diff)
	}
	id := out.has(`workspaces clean (.*)`)
	w.expect(1, "floorgate", "workspaces", "clean", id).has("unmerged commits")
	w.sh(out.has(`^  (git fetch .*)`))
	w.sh("git log --format=%an:%s floorgate-run/" + id).has(`\ATest:chore: rewritten\n\z`)
	w.expect(0, "floorgate", "workspaces").has("^unmerged +" + id)
	w.sh("git branch rewritten floorgate-run/" + id)
	w.expect(0, "floorgate", "workspaces", "clean", id).has("^removed")
}

func TestAMirrorBorrowsNoObjects(t *testing.T) {
	w := newWorld(t)
	w.sh("git clone -q --shared . ../borrower; cp -R .floorgate ../borrower")
	w.repo = filepath.Join(w.repo, "../borrower")
	w.run(0, "rewrite", `test ! -e "$(git rev-parse --git-common-dir)/objects/info/alternates"; git fsck`)
}

func TestCleaningKeepsWork(t *testing.T) {
	const commit = "git commit -q --allow-empty -m 'fix: it'"
	for _, c := range []struct{ name, variant, script, state string }{
		{"nothing", "green", "mkdir ignored", "finished"},
		{"ignored file", "green", "mkdir ignored; echo x >ignored/cache", "ignored"},
		{"overlooked edit", "rewrite", "git update-index --assume-unchanged .gitignore; echo x >>.gitignore", "ignored"},
		{"large file", "rewrite", "mkdir -p ../mirror.git/lfs/objects/ab/cd; echo x >../mirror.git/lfs/objects/ab/cd/abcd", "ignored"},
		{"nothing in a mirror", "rewrite", "true", "finished"},
		{"commit", "green", commit, "unmerged"},
		{"detached commit", "green", "git checkout -q --detach; " + commit, "unmerged"},
		{"branch left behind", "green", commit + "; git checkout -q --detach main", "unmerged"},
		{"other branch", "rewrite", "git checkout -q -b side; " + commit + "; git checkout -q -", "unmerged"},
		{"stash", "rewrite", "echo x >>.gitignore; git stash -q", "unmerged"},
		{"tag", "rewrite", "git tag -a -m notes v2", "unmerged"},
		{"edit", "green", "echo x >>.gitignore", "uncommitted"},
		{"hidden new file", "rewrite", "git config status.showUntrackedFiles no; echo x >new", "uncommitted"},
		{"file beside the tree", "green", "echo x >../notes", "uncommitted"},
		{"nested worktree", "green", "git worktree add -q ignored/inner; echo x >ignored/inner/new", "uncommitted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			tree := w.run(0, c.variant, c.script).has("The workspace is (.*), on")
			w.expect(0, "floorgate", "workspaces", "list").has("^" + c.state + " ")
			w.expect(0, "floorgate", "workspaces", "clean")
			if _, err := os.Stat(tree); (err != nil) != (c.state == "finished") {
				t.Errorf("after cleaning: %v", err)
			}
		})
	}
}

func TestMergedWorkIsCleanedWithoutATrace(t *testing.T) {
	w := newWorld(t)
	config := w.read(".git/config")
	out := w.run(0, "green", "echo x >new; git add new; git commit -qm 'feat: new'")
	w.sh(out.has(`^  (git merge .*)`))
	w.sh(out.has(`^  (floorgate workspaces clean .*)`)).has("^removed")
	w.sh("test -f new; git for-each-ref; git worktree list; floorgate workspaces").lacks("floorgate-run").has("No workspaces")
	if w.read(".git/config") != config {
		t.Errorf("the configuration became:\n%s", w.read(".git/config"))
	}
	w.expect(1, "floorgate", "workspaces", "clean", "..").has("no workspace")
}

func TestRunsAtOnce(t *testing.T) {
	w := newWorld(t)
	// Each waits until all four are running and the operator has looked.
	const script = `echo "$FLOORGATE_RUN" >mine; git add mine; git commit -qm "feat: $FLOORGATE_RUN"; echo >>"$HOME/ready"
		until [ -e "$HOME/go" ]; do sleep 0.05; done
		test "$(git log --format=%s)" = "$(printf 'feat: %s\nfirst' "$FLOORGATE_RUN")"
		if git commit --allow-empty -m bad; then exit 1; fi`
	ended := make(chan string, 4)
	for _, variant := range []string{"green", "green", "rewrite", "rewrite"} {
		cmd := w.command("floorgate", "run", "--variant", variant, "--", "sh", "-ec", script)
		go func() {
			out, err := cmd.CombinedOutput()
			ended <- map[bool]string{true: "failed: " + string(out)}[err != nil]
		}()
	}
	w.await("four runs", func() bool { return len(w.read("../../ready")) == 4 || len(ended) > 0 })
	cleaned := w.expect(0, "floorgate", "workspaces", "clean").text
	w.write("../../go", "")
	for range 4 {
		if failure := <-ended; failure != "" {
			t.Error(failure)
		}
	}
	if strings.Count(cleaned, "still running") != 4 {
		t.Errorf("cleaning said:\n%s", cleaned)
	}
}

func TestWhereTheProgramStarts(t *testing.T) {
	w := newWorld(t)
	w.write("tools/agent", "#!/bin/sh\necho \"script $0\"; echo \"in $(pwd -P)\"; ls ..\n")
	w.sh("git add tools; git commit -qm tools; echo x >untracked")
	out := w.sh("cd tools; floorgate run --variant green -- ./agent").lacks("\nuntracked\n")
	out.has("^script .*/work/tools/agent$")
	out.has("^in .*/work/tools$")
	out.has("lacks your uncommitted and untracked files")
	w.sh("cd tools; floorgate run --variant fixit -- ./agent").has("^in .*/code/app/tools$")
}

func TestARefusalLeavesNothing(t *testing.T) {
	w := newWorld(t)
	claude := w.write("../../bin/claude", "#!/bin/sh\necho started\n")
	w.write(".git/hooks/post-checkout", "#!/bin/sh\necho ran >\"$HOME/hook-ran\"\n")
	w.sh("git pack-refs --all")
	before := w.snapshot(w.home)
	for _, variant := range []string{"fixit", "green", "rewrite"} {
		w.expect(1, "floorgate", "run", "--root", w.home, "--variant", variant, "--", claude).lacks("started").has("refused by confirmation_gates")
	}
	w.expect(1, "floorgate", "run", "--variant", "green", "--", "no-such-program").has("not found")
	w.expect(1, "floorgate", "run", "--variant", "blue", "--", "true").has("fixit, green, rewrite")
	if diff := cmp.Diff(before, w.snapshot(w.home)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	w.sh("git checkout -q --orphan unborn")
	w.run(1, "green", "true").has("make a first commit")
	w.run(0, "fixit", "true")
}
