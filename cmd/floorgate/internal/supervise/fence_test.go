//go:build unix

package supervise_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// judged puts each command to the hook inside one run, as data, and checks what the hook says.
func (w *world) judged(variant, setup string, want map[string][]string) {
	w.Helper()
	w.sh("git branch keep; git tag v1; git worktree add -q -b side ../side; git init -q ../other")
	script, commands := setup+"\n", map[string]string{}
	for _, group := range want {
		for _, command := range group {
			name := fmt.Sprint("call", len(commands))
			tool, input := "Bash", map[string]string{"command": command}
			if file, ok := strings.CutPrefix(command, "Write "); ok {
				tool, input = "Write", map[string]string{"file_path": file}
			}
			payload, err := json.Marshal(map[string]any{"tool_name": tool, "permission_mode": "default", "tool_input": input})
			must(w.T, err)
			w.write("../../"+name, string(payload))
			commands[command] = name
			script += fmt.Sprintf(`echo "%s: $(sed "s/OWN/floorgate-run\/$ID/g" "$HOME/%[1]s" | floorgate hook 2>&1 | tr '\n' ' ')"`+"\n", name)
		}
	}
	out := w.run(0, variant, "ID=$FLOORGATE_RUN\n"+script)
	for verdict, group := range want {
		for _, command := range group {
			if got := out.has("^" + commands[command] + ": (.*)"); !strings.Contains(got, verdict) || verdict == "" && got != "" {
				w.Errorf("%s: got %q, want %q", command, got, verdict)
			}
		}
	}
}

const (
	refused = "refused by outside_workspace"
	asked   = "questioned by outside_workspace"
	pushing = "questioned by other_branch_push"
)

func TestARunLeavesTheUsersCheckoutAlone(t *testing.T) {
	for _, variant := range []string{"green", "rewrite"} {
		t.Run(variant, func(t *testing.T) {
			w := newWorld(t)
			w.write(".floorgate/local.toml", trustAll)
			w.write("../../.config/floorgate/policy.toml", "mode = 'observe'")
			w.judged(variant, `ln -s "$HOME/code/app" link`, map[string][]string{
				refused: {
					"git -C ~/code/app checkout -- .", "cd ~/code/app && git restore .", "git -C ~/code/side reset HEAD~", "cd link; git commit -am x",
					"git --git-dir ~/code/app/.git --work-tree ~/code/app checkout .", "git -C ~/code/app stash clear", "git -C ~/code/app stash apply",
					"git -C ~/code/app branch -f keep", "git push ~/code/app HEAD:keep", "echo x > ~/code/app/notes", "sed -i s/a/b/ link/.gitignore",
					"rm ~/code/*/.gitignore", "mv ~/code/app/.gitignore .", "cp README ~/code/app/", "mv ~/code ~/old", "Write ~/code/app/notes",
				},
				asked: {"cd ~/code/app && make clean", "prettier --write ~/code/app/src", `git -C "$X" checkout .`, "GIT_WORK_TREE=$X git restore ."},
				pushing: {
					"git push origin main", "git push origin HEAD:main", "git push --all", "git push origin OWN keep", `git push origin "$B"`,
					"git switch -c x && git push", "git -c push.default=matching push", "git -C ~/code/app push", "git -C ~/code/other push",
					"gh pr merge --squash", "glab -R a/b mr merge 7", "git subtree push -P lib origin main",
				},
				"": {
					"git add -A && git commit -m 'fix: x' && git push", "git push -u origin HEAD", "git push origin HEAD:OWN", "git push -n origin main",
					"git checkout -- file && git merge main && git rebase main", "git checkout main -- file", "git switch --detach keep",
					"git checkout -b try main; git branch -d try", "git branch -f OWN-backup", "git stash list; git branch -a; git config user.name; git fetch origin",
					"git -C ~/code/app log; git -C ~/code/app branch", "cat ~/code/app/notes; cp ~/code/app/.env .; rm link", "cd ~/code/app && ls | wc -l",
					"git -C ~/code/other stash", "make test > log; rm -rf build", "Write notes", "gh pr create --fill; gh pr view",
				},
			})
		})
	}
}

func TestOnlyAMirrorMayChangeTheStashAndOtherBranches(t *testing.T) {
	commands := []string{
		"git stash", "git stash clear", "git stash drop", "git stash pop", "git stash -m list", "git reflog expire --expire=now --all",
		"git branch -d keep", "git branch -f keep HEAD", "git branch -m keep x", "git branch -m x", "git checkout keep", "git switch -C keep",
		"git update-ref refs/heads/keep HEAD", "git fetch origin main:keep", "git rebase HEAD keep", "git symbolic-ref HEAD refs/heads/keep",
		"git worktree add /tmp/x keep", "git tag -d v1", "git remote remove origin", "git config user.name Other",
		"git filter-repo --path x --invert-paths",
	}
	const hidden = "unset FLOORGATE_RUN"
	t.Run("green", func(t *testing.T) {
		newWorld(t).judged("green", hidden, map[string][]string{
			refused: append([]string{"git push . HEAD:keep", "git worktree remove -f ~/code/side"}, commands...), asked: {"git branch -f newer"},
		})
	})
	t.Run("rewrite", func(t *testing.T) {
		w := newWorld(t)
		w.write(".floorgate/variants.toml", "[variants.mine]\nobject_store = 'full'\nconfirmation_gates = ['force_push']\n")
		w.judged("mine", "", map[string][]string{
			"": slices.DeleteFunc(slices.Clone(commands), func(c string) bool {
				return strings.Contains(c, "clear") || strings.Contains(c, "drop") // the git confirmations have a say in these
			}),
			"questioned by history_purge": {"git -C ~/code/other filter-repo", "git filter-repo; git -C ~/code/other gc --prune=now"},
		})
	})
	t.Run("fixit", func(t *testing.T) {
		newWorld(t).judged("fixit", "", map[string][]string{"": {"git stash", "git checkout keep", "git push origin main", "echo x > ~/code/app/notes"}})
	})
}

func TestARebaseInARunMovesNoOtherBranch(t *testing.T) {
	w := newWorld(t)
	before := w.sh("git config rebase.updateRefs true; git commit -q --allow-empty -m second; git branch keep; git rev-parse keep").text
	w.run(0, "green", "git commit -q --allow-empty -m 'fix: it'; GIT_COMMITTER_NAME=Other git rebase -q --force-rebase HEAD~2")
	w.sh("git rev-parse keep").has("^" + before)
}

func TestARunThatLostItsSupervisorAndWatcherMayDoNothing(t *testing.T) {
	w := newWorld(t)
	ls := w.asks("ls", "ls")
	out := w.run(0, "fixit", `echo "id $FLOORGATE_RUN"; cp -R "${FLOORGATE_PROMPT_FILE%/*}" "$HOME/saved"`+"\n"+ls)
	out.has("^ls: 0$")
	id := out.has("^id (.*)")
	w.sh(`mv "$HOME/saved" "$HOME/.local/state/floorgate/runs/` + id + "\"\n" + ls).has("^ls: 0$")
	w.sh("export FLOORGATE_RUN=" + id + "\n" + ls).has("^ls: 2$")
	w.expect(0, "floorgate", "history", "--events", "floor").has("deny +run +lifeline")
}

func TestAConfirmationLetsOnePushThrough(t *testing.T) {
	w := newWorld(t)
	push := w.asks("push", "git push origin main")
	// The terminal that floorgate confirm needs is left out: a confirmation is its request under another name.
	const grant = `for f in "$HOME"/.local/state/floorgate/confirmations/*.request; do mv "$f" "${f%.request}.granted"; done` + "\n"
	w.run(0, "green", push+grant+push).has(`(?s)floorgate confirm \w+.*^push: 2$.*^push: 0$`)
	w.run(0, "green", push).has("^push: 2$")
	w.expect(0, "floorgate", "history", "--events", "floor").has("pass +run +other_branch_push .*lifted_by=confirmation")
}
