//go:build unix

package supervise_test

import (
	"strings"
	"testing"
)

// No remote here is contacted: git is only asked for its URLs.
func TestRemotes(t *testing.T) {
	const https, ssh = "https://forge.invalid/a/b.git", "git@forge.invalid:a/b.git"
	for name, c := range map[string]struct{ config, want, refused string }{
		"https":             {config: "url = " + https, want: ssh},
		"credentials":       {config: "url = https://me:secret@forge.invalid:8443/a/b.git", want: ssh},
		"push URLs":         {config: "url = " + ssh + "\npushurl = " + https + "\npushurl = https://other.invalid/b", want: ssh},
		"local":             {config: "url = /srv/b.git", want: "/srv/b.git"},
		"own SSH alias":     {config: "url = " + https + "\n[url \"work:\"]\ninsteadOf = https://forge.invalid/", want: "work:a/b.git"},
		"other remote":      {config: "url = " + ssh + "\n[remote \"old\"]\nurl = http://old.invalid/b", want: ssh},
		"http":              {config: "url = http://me:secret@forge.invalid/a/b.git", refused: "fetch"},
		"remote helper":     {config: "url = https::HTTPS://forge.invalid/a/b.git", refused: "fetch"},
		"second push URL":   {config: "url = " + ssh + "\nurl = http://forge.invalid/b", refused: "push"},
		"insteadOf":         {config: "url = " + ssh + "\n[url \"https://forge.invalid/\"]\ninsteadOf = git@forge.invalid:", refused: "fetch"},
		"pushInsteadOf":     {config: "url = " + https + "\n[url \"https://push.invalid/\"]\npushInsteadOf = https://forge.invalid/", refused: "push"},
		"same rule to http": {config: "url = " + https + "\n[url \"http://proxy.invalid/b\"]\ninsteadOf = " + https, refused: "fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			config := w.read(".git/config") + "[remote \"origin\"]\n" + c.config + "\n"
			w.write(".git/config", config)
			if c.refused != "" {
				w.run(1, "green", "echo started").lacks("started").lacks("secret").has("refused by ssh_only: the " + c.refused + " URL")
			} else if got := w.run(0, "green", "git remote -v | grep ^origin; env").lacks("secret").lacks("\thttp").has(`^origin\t(.*) \(fetch`); got != c.want {
				t.Errorf("origin is %s, want %s", got, c.want)
			}
			if w.read(".git/config") != config {
				t.Errorf("the configuration became:\n%s", w.read(".git/config"))
			}
		})
	}
}

func TestGitNeverPrompts(t *testing.T) {
	w := newWorld(t)
	w.write("../../askpass", "#!/bin/sh\necho typed\n")
	w.sh(`git config core.askPass "$HOME/askpass"; git config core.editor 'echo edited; false'; git config core.sshCommand 'ssh -i key'`)
	const ask = "echo url=https://forge.invalid | git credential fill"
	w.sh(ask).has("password=typed")
	w.run(128, "fixit", ask).has("terminal prompts disabled")
	w.run(1, "fixit", `echo "$GIT_SSH_COMMAND"; git commit --allow-empty`).lacks("edited").has("^ssh -o BatchMode=yes -i key$")
}

func TestOwnHooksStillRun(t *testing.T) {
	for _, variant := range []string{"fixit", "green", "rewrite"} {
		for _, hooks := range []string{".git/hooks", "ignored/hooks"} {
			t.Run(variant+" "+hooks, func(t *testing.T) {
				w := newWorld(t)
				w.write(hooks+"/pre-commit", "#!/bin/sh\ntest ! -e veto\n")
				w.write(hooks+"/commit-msg", "#!/bin/sh\nprintf '\\nReviewed: yes\\n' >>\"$1\"\n")
				w.write(hooks+"/reference-transaction", "#!/bin/sh\nsed 's/^/moved /'\n")
				if hooks != ".git/hooks" {
					w.sh("git config core.hooksPath " + hooks)
				}
				out := w.run(0, variant, `commit() { git commit -q --allow-empty -m "$1"; }
					commit 'fix: one'; commit two || echo rejected; touch veto; commit 'fix: three' || echo vetoed; git log -1 --format=%B`)
				out.has("^moved .* refs/heads/")
				out.has("^rejected\nvetoed\nfix: one\n\nReviewed: yes$")
			})
		}
	}
}

func TestTheRuleFollowsTheRepositoryAndNoOther(t *testing.T) {
	w := newWorld(t)
	w.run(0, "green", `commit() { echo "$1" >"$2"; git add "$2"; git commit -qm "$1"; }
		commit 'feat: a' a; git checkout -q -b side main; commit 'feat: b' b; git checkout -q -
		git merge -q side; commit 'feat: c' c; git revert HEAD; git commit -q --allow-empty --fixup HEAD
		git rebase -q -i --autosquash --keep-empty HEAD~2
		git worktree add -q "$HOME/second"; cd "$HOME/second"; if commit bad d; then exit 1; fi
		git init -q "$HOME/fixture"; cd "$HOME/fixture"; git -c user.name=T -c user.email=t@example.invalid commit --allow-empty -m anything`)
}

func TestAProgramWritesThePlan(t *testing.T) {
	w := newWorld(t)
	advise := func(code int, script string) output {
		t.Helper()
		return w.expect(code, "floorgate", "run", "--variant", "fixit", "--advise", "Accept $(tabs) ../now", "--", "sh", "-ec", script)
	}
	w.expect(0, "floorgate", "plan", "done", "tidy")
	advise(1, "true").has("wrote no plan")
	advise(5, `echo half >"$FLOORGATE_PLAN"; exit 5`).has("kept in .*draft")
	w.run(1, "green", "true").has("refused by plans_first")
	const writes = `grep -F '> Accept $(tabs) ../now' "$FLOORGATE_PROMPT_FILE"; echo '# My own steps' >"$FLOORGATE_PLAN"`
	first := advise(0, writes).has(`/\.floorgate/plans/([-0-9]*-accept-tabs-now)\.md$`)
	out := w.run(0, "green", `printf %s "$FLOORGATE_PROMPT"`)
	out.has("^# My own steps$")
	out.has("type\\(scope\\): description")

	w.expect(0, "floorgate", "run", "--variant", "fixit", "--advise", "Accept tabs now")
	if list := w.expect(0, "floorgate", "plan").text; strings.Count(list, "active  ") != 2 {
		t.Errorf("the plans are:\n%s", list)
	}
	w.expect(2, "floorgate", "plan", "done").has("2 plans are active")
	w.expect(0, "floorgate", "run", "--variant", "green", "--plan", first, "--", "printf", "%s", "{prompt}").has("^# My own steps$")
	w.expect(1, "floorgate", "run", "--variant", "green", "--plan", "tidy", "--", "true").has("no active plan named")
	w.expect(2, "floorgate", "run", "--variant", "green", "--advise", "More")
}
