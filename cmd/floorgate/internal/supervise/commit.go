package supervise

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// CommitRole is the first argument with which a run's commit-msg hook calls the helper command. The state
// folder and the message's file follow, for [Supervisor.CheckCommit].
const CommitRole = "commit-msg"

const (
	commitTypes = "build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test"
	commitRule  = `Begin every commit message with "type: description" or "type(scope): description", with ! before the colon ` +
		"for a breaking change. The types are " + commitTypes
)

// conventional reports whether a commit may have this first line. Messages that git writes itself pass too.
func conventional(subject string) bool {
	for _, own := range []string{
		"Merge branch '", "Merge branches '", "Merge remote-tracking branch", "Merge tag '", "Merge tags '", "Merge commit '", "Merge commits '",
		"Merge pull request #", "Merge /", "Merge ../", `Revert "`, `Reapply "`, "fixup! ", "squash! ", "amend! ",
	} {
		if strings.HasPrefix(subject, own) {
			return true
		}
	}
	prefix, description, _ := strings.Cut(subject, ": ")
	kind, scope, scoped := strings.Cut(strings.TrimSuffix(prefix, "!"), "(")
	if scope, closed := strings.CutSuffix(scope, ")"); scoped && (!closed || strings.TrimSpace(scope) == "" || strings.ContainsAny(scope, "()")) {
		return false
	}
	return slices.Contains(strings.Split(commitTypes, ", "), strings.ToLower(kind)) && strings.TrimSpace(description) != ""
}

// subjectOf returns the first line that git keeps. It strips comments only from an edited message.
func subjectOf(message string, edited bool) string {
	for line := range strings.Lines(strings.TrimPrefix(message, "\uFEFF")) {
		if strings.TrimSpace(line) != "" && (!edited || line[0] != '#') {
			return strings.TrimRight(line, " \t\r\n")
		}
	}
	return ""
}

// CheckCommit is the commit-msg hook of a run.
func (s Supervisor) CheckCommit(file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	start, err := io.ReadAll(io.LimitReader(f, maxTextBytes))
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	// Git tells its hooks in this way that no editor was used.
	if subject := subjectOf(string(start), getVariable(s.Env, "GIT_EDITOR") != ":"); !conventional(subject) {
		return s.refuse(conventionalCommits, fmt.Errorf("the message begins with \"%s\".\n%s", word.Show(subject), commitRule))
	}
	s.record(conventionalCommits, nil, "")
	return nil
}

// hookScript calls the repository's own hook from the first of two folders that has it. A commit-msg hook
// may edit the message, so the check comes after it.
const hookScript = `#!/bin/sh
for own in %s %s; do
	if [ -f "$own" ] && [ -x "$own" ]; then
		"$own" "$@" || exit
		break
	fi
done
`

// writeHooks fills dir with the run's git hooks, each of which calls the repository's hook of the same name.
// They look first in configured, which is core.hooksPath and may be relative to the work tree. Then they look in
// original, the hooks folder of the operator's checkout, which also has the hooks that git does not track.
func (s Supervisor) writeHooks(dir, configured, original string) error {
	names := strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
		commit-msg post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc`)
	// Add any other hook only if the repository has it: they run very often, or change what git does by existing.
	entries, _ := os.ReadDir(original) // a repository need not have the folder
	for _, e := range entries {
		if info, err := os.Stat(filepath.Join(original, e.Name())); err == nil && isSafeName(e.Name()) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			names = append(names, e.Name())
		}
	}
	err := os.Mkdir(dir, 0o700)
	for _, name := range names {
		script := fmt.Sprintf(hookScript, quote.Word(configured+"/"+name), quote.Word(original+"/"+name))
		if name == "commit-msg" {
			script += "exec" + quote.Args(s.Helper) + quote.Args([]string{CommitRole, s.StateDir}) + " \"$1\"\n"
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700)
		}
	}
	return err
}
