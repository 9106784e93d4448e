package supervise

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// PlansDir is where a repository keeps its plans.
const PlansDir = ".floorgate/plans"

const planHeader = "---\nversion: 1\nstatus: active\n---\n\n"

// A Plan is a Markdown file whose front matter says whether it is active or done.
type Plan struct {
	Name    string // the file's name without .md
	Active  bool
	Problem error // why the file is not a valid plan

	path     string
	modified time.Time
	body     string
	asDone   string // the whole text, with the status changed
}

// Row describes the plan in one line: its status, its name, and its title or its problem.
func (p Plan) Row() string {
	firstLine, _, _ := strings.Cut(p.body, "\n")
	status, about := "done", strings.TrimSpace(strings.TrimLeft(firstLine, "#"))
	if p.Problem != nil {
		status, about = "invalid", p.Problem.Error()
	} else if p.Active {
		status = "active"
	}
	return quote.Printable(fmt.Sprintf("%-7s  %s  %s", status, p.Name, about))
}

func parsePlan(text string) (Plan, error) {
	lines := slices.Collect(strings.Lines(text))
	isFence := func(line string) bool { return strings.TrimSpace(line) == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }) + 1
	length := slices.IndexFunc(lines[start:], isFence)
	if start == 0 || !isFence(lines[start-1]) || length < 0 {
		return Plan{}, errors.New(`it does not begin with the three lines "---", "status: active" and "---"`)
	}
	var status string
	for i := start; i < start+length; i++ {
		switch key, value := frontMatterField(lines[i]); {
		case key == "version" && value != "1":
			return Plan{}, fmt.Errorf("line %d: the version is %.20q, and this floorgate reads version 1", i+1, value)
		case key == "status" && (status != "" || value != "active" && value != "done"):
			return Plan{}, fmt.Errorf("line %d: the status must be given once, as active or done", i+1)
		case key == "status":
			status, lines[i] = value, "status: done"+lines[i][len(strings.TrimRight(lines[i], "\r\n")):]
		}
	}
	body := strings.TrimSpace(strings.ReplaceAll(strings.Join(lines[start+length+1:], ""), "\r\n", "\n"))
	if status == "" || body == "" {
		return Plan{}, errors.New(`it needs "status: active" in its front matter, and some text after that`)
	}
	return Plan{Active: status == "active", body: body, asDone: strings.Join(lines, "")}, nil
}

// frontMatterField reads a line of YAML of the form "key: word". An indented key matches no name.
func frontMatterField(line string) (key, value string) {
	line, _, _ = strings.Cut(strings.ToLower(line), " #")
	key, value, _ = strings.Cut(line, ":")
	return strings.TrimRight(key, " \t"), strings.Trim(strings.TrimSpace(value), `"'`)
}

// Plans returns the Markdown files in a repository's plans folder, the one changed last first.
func Plans(root string) ([]Plan, error) {
	entries, err := os.ReadDir(filepath.Join(root, PlansDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var plans []Plan
	for _, e := range slices.Backward(entries) {
		if ext := filepath.Ext(e.Name()); strings.EqualFold(ext, ".md") && e.Name()[0] != '.' {
			p := readPlan(filepath.Join(root, PlansDir, e.Name()))
			p.Name = strings.TrimSuffix(e.Name(), ext)
			plans = append(plans, p)
		}
	}
	slices.SortStableFunc(plans, func(a, b Plan) int { return b.modified.Compare(a.modified) })
	return plans, nil
}

func readPlan(path string) Plan {
	var p Plan
	text, err := readText(path)
	if err == nil {
		p, err = parsePlan(text)
	}
	if info, err := os.Stat(path); err == nil {
		p.modified = info.ModTime()
	}
	p.path, p.Problem = path, err
	return p
}

// ActivePlans returns the active plans in the order of [Plans], or only the one with the given name or
// file name. If there is none, the error says why.
func ActivePlans(root, name string) ([]Plan, error) {
	plans, err := Plans(root)
	if err != nil {
		return nil, err
	}
	var active []Plan
	why := "there is no active plan in " + PlansDir
	if name != "" {
		why = fmt.Sprintf("there is no active plan named %q in %s", name, PlansDir)
	}
	for _, p := range plans {
		switch {
		case name != "" && name != p.Name && filepath.Base(name) != filepath.Base(p.path):
		case p.Active:
			active = append(active, p)
		case p.Problem != nil && len(why) < 1000:
			why += fmt.Sprintf("\n  %s is not a valid plan: %v", word.Show(filepath.Base(p.path)), p.Problem)
		}
	}
	if len(active) == 0 {
		return nil, errors.New(why)
	}
	return active, nil
}

// MarkDone changes the plan's status and keeps the rest of its text.
func (p Plan) MarkDone() error {
	path, err := filepath.EvalSymlinks(p.path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := smallfile.Replace(path, []byte(p.asDone)); err != nil {
		return err
	}
	return os.Chmod(path, info.Mode().Perm())
}
