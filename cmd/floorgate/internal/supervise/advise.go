package supervise

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

const (
	maxGoalBytes = 8 << 10
	// maxListed bounds each list in a plan.
	maxListed = 15
)

// Advise writes a plan for the goal and returns its path. If the request has a program, that program
// writes the plan in a supervised run, and the exit code is its own. The path is empty if it fails.
func (s Supervisor) Advise(ctx context.Context, req Request, goal string) (path string, code int, err error) {
	if goal = strings.TrimSpace(goal); goal == "" || len(goal) > maxGoalBytes || !utf8.ValidString(goal) {
		return "", 0, fmt.Errorf("the goal must be UTF-8 text of at most %d KiB, and not empty", maxGoalBytes>>10)
	}
	repo, err := workspace.Find(ctx, req.Dir, s.Env)
	if err != nil {
		return "", 0, err
	}
	text, err := outline(ctx, repo, goal)
	if err != nil {
		return "", 0, err
	}
	stem := filepath.Join(repo.Dir, PlansDir, s.Now().UTC().Format("2006-01-02")+slug(goal))
	if len(req.Program) == 0 {
		path, err = writePlan(stem, text)
		return path, 0, err
	}
	req.draft, req.outline = stem+"-"+randomPart()+".draft", text
	if code, err = s.Run(ctx, req); code != 0 || err != nil {
		if _, err := os.Stat(req.draft); err == nil {
			s.say("The program failed, so its draft did not become a plan. It is kept in %s.", word.Show(req.draft))
		}
		return "", code, err
	}
	path, err = activateDraft(stem, req.draft)
	return path, 0, err
}

func activateDraft(stem, draft string) (string, error) {
	text, err := readText(draft)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		_ = os.Remove(draft) // it is empty or absent
		return "", fmt.Errorf("the program wrote no plan to the file that %s names", draftVariable)
	}
	if p, err := parsePlan(text); err == nil {
		text = p.body + "\n"
	}
	var path string
	if err == nil {
		path, err = writePlan(stem, text)
	}
	if err != nil {
		return "", fmt.Errorf("the draft %s is not a valid plan: %w", word.Show(draft), err)
	}
	return path, os.Remove(draft)
}

// writePlan writes an active plan under a name that is still free.
func writePlan(stem, body string) (string, error) {
	if len(planHeader+body) > maxTextBytes {
		return "", fmt.Errorf("it is larger than %d KiB", maxTextBytes>>10)
	}
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return "", err
	}
	for n, path := 2, stem+".md"; ; n, path = n+1, fmt.Sprintf("%s-%d.md", stem, n) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = f.WriteString(planHeader + body)
		if err = errors.Join(err, f.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// slug is the goal's part of a file name.
func slug(goal string) (name string) {
	for _, w := range words(goal) {
		if len(name)+len(w) >= 48 {
			break
		}
		name += "-" + w
	}
	return name
}

// outline drafts a plan from the goal and the repository's state.
func outline(ctx context.Context, repo workspace.Repository, goal string) (string, error) {
	branch, errBranch := repo.Lines(ctx, "branch", "--show-current")
	changes, errChanges := repo.Changes(ctx)
	listing, errFiles := repo.Run(ctx, "ls-files", "-z")
	commits, _ := repo.Lines(ctx, "log", "--max-count=5", "--no-show-signature", "--format=%h %s") // there may be none yet
	files := strings.Split(listing, "\x00")
	title, _, _ := strings.Cut(goal, "\n")
	text := fmt.Sprintf("# %s\n\n## Goal\n\n> %s\n", word.Show(strings.TrimSpace(title)), strings.ReplaceAll(goal, "\n", "\n> ")) +
		section("Branch", branch) + section("Recent commits", commits) + section("Uncommitted and untracked files", changes) +
		section("Files named like the goal", namedLike(goal, files)) + section("Likely checks", likelyChecks(files))
	return text + `
## Steps

- [ ] Read the code that the goal touches, and run the project's checks to learn what fails already.
- [ ] Make the change in small steps, each with its test and its own commit.
- [ ] Run the checks again, and report what is done and what is left.

Anything that the goal does not need is out of scope.
`, errors.Join(errBranch, errChanges, errFiles)
}

// section lists lines as an indented block, in which Markdown reads nothing as markup.
func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	text := "\n## " + heading + "\n\n"
	for _, line := range lines[:min(len(lines), maxListed)] {
		text += "    " + word.Show(line) + "\n"
	}
	if len(lines) > maxListed {
		text += fmt.Sprintf("    and %d more\n", len(lines)-maxListed)
	}
	return text
}

func namedLike(goal string, files []string) []string {
	wanted := map[string]bool{}
	for _, w := range words(goal) {
		wanted[w] = len(w) > 3
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.ContainsFunc(words(file), func(w string) bool { return wanted[w] })
	})
}

func likelyChecks(files []string) (checks []string) {
	for _, c := range [][2]string{
		{"Makefile", "make test"}, {"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"package.json", "npm test"}, {"pyproject.toml", "pytest"},
	} {
		if slices.Contains(files, c[0]) {
			checks = append(checks, c[1])
		}
	}
	return checks
}
