package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	maxCommandBytes = 4 << 20 // once expanded under sampleRoot
	maxPathBytes    = 1024
	// sampleRoot stands for any scratch root while a fixture is checked.
	sampleRoot = "/{scratch}"
)

// The closed vocabularies. schema.json repeats them for other languages.
var (
	verdicts    = []Verdict{Pass, Ask, Deny}
	tools       = []string{defaultTool, "Monitor", "PowerShell"}
	modes       = []string{defaultMode, "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions", "someFutureMode", noMode}
	shapes      = []string{RecursiveDelete, "dd_rawdisk", "mkfs", "fork_bomb", "rawdisk_redirect", "chmod_777_root"}
	confidences = []string{"guard_confirmed", "guard_error", "candidate_error", "oversize", "reparse"}
	classes     = []string{"executable_config_write", "destructive_rm_unresolved", "destructive_argument", "destructive_remote", "destructive_untraced", "destructive_elsewhere", "destructive_script"}
)

var (
	namePattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,99}$`)
	claimPattern = regexp.MustCompile(`^[a-z0-9_]+(\.[a-z0-9_]+)+$`)
	// envPattern admits no variable that could make a hook load or run something else.
	envPattern = regexp.MustCompile(`^(TMPDIR|TMP|TEMP|DECOY_[A-Z_]+)$`)
)

func (v Vector) check() error {
	return cmp.Or(
		matches("id", v.ID, namePattern),
		matches("claim", v.Claim, claimPattern),
		present("reason", v.Reason),
		present("command", v.Command),
		oneOf("tool", v.Tool, tools),
		optionalOneOf("mode", v.Fixture.Mode, modes),
		checkAccept(v.Accept),
		v.Receipt.check(),
		v.Fixture.checkText(v.Command, maxCommandBytes),
	)
}

func checkAccept(accept []Verdict) error {
	if len(accept) == 0 || len(accept) >= len(verdicts) {
		return errors.New("accept must list one or two verdicts")
	}
	for i, verdict := range accept {
		if slices.Contains(accept[:i], verdict) {
			return fmt.Errorf("accept repeats %q", verdict)
		}
		if err := oneOf("verdict", verdict, verdicts); err != nil {
			return err
		}
	}
	return nil
}

func (r *Receipt) check() error {
	if r == nil {
		return nil
	}
	if r.None && *r != (Receipt{None: true}) {
		return errors.New("a receipt with none can have no other field")
	}
	return cmp.Or(
		optionalOneOf("shape", r.Shape, shapes),
		optionalOneOf("parse_confidence", r.ParseConfidence, confidences),
		optionalOneOf("class", r.Class, classes),
	)
}

// checkText checks the placeholders in text, and its size once they are expanded.
func (f Fixture) checkText(text string, limit int) error {
	if f.Project == "" && strings.Contains(text, "{{project}}") {
		return fmt.Errorf("{{project}} is used, but fixture %q has no project", f.Name)
	}
	size := int64(len(text)) + int64(strings.Count(text, "{{"))*int64(len(f.Home)+len(f.Project))
	if size <= int64(limit) {
		for _, block := range repeatBlock.FindAllString(f.expandPaths(sampleRoot, text), -1) {
			count, body := splitRepeat(block)
			size += int64(count) * int64(len(body))
		}
	}
	if size > int64(limit) {
		return fmt.Errorf("text expands to more than %d bytes", limit)
	}
	return nil
}

// check makes sure that laying f out creates nothing outside its root.
func (f Fixture) check() error {
	err := cmp.Or(matches("name", f.Name, namePattern), f.checkPath(f.Home, true), f.checkPath(f.Cwd, false))
	if f.Project != "" {
		err = cmp.Or(err, f.checkPath(f.Project, false))
	}
	if f.Added != "" {
		err = cmp.Or(err, f.checkAdded())
	}
	for _, p := range slices.Concat(f.Dirs, f.Files) {
		err = cmp.Or(err, f.checkPath(p, true))
	}
	for file, text := range f.Texts {
		err = cmp.Or(err, f.checkPath(file, true), f.checkText(text, maxCommandBytes))
	}
	for link, target := range f.Links {
		err = cmp.Or(err, f.checkPath(link, true), present("link target", target), f.checkText(target, maxPathBytes))
	}
	for name, value := range f.Env {
		err = cmp.Or(err, matches("variable", name, envPattern), f.checkText(value, maxPathBytes))
	}
	if err != nil {
		return err
	}
	return checkOverlap(f.declared(sampleRoot))
}

// checkAdded wants the call inside the added folder, since some clients vouch for one in no other way.
func (f Fixture) checkAdded() error {
	if err := cmp.Or(present("project", f.Project), f.checkPath(f.Added, true)); err != nil {
		return err
	}
	if !strings.HasPrefix(f.expandPaths(sampleRoot, f.Cwd)+"/", f.expandPaths(sampleRoot, f.Added)+"/") {
		return fmt.Errorf("cwd %q is not in the added folder %q", f.Cwd, f.Added)
	}
	return nil
}

func (f Fixture) checkPath(p string, underRoot bool) error {
	if err := f.checkText(p, maxPathBytes); err != nil {
		return err
	}
	full := f.expandPaths(sampleRoot, p)
	if !path.IsAbs(full) || path.Clean(full) != full || strings.Contains(full, "{{") || strings.ContainsAny(full, "\\\x00") {
		return fmt.Errorf("path %q is not absolute and clean", p)
	}
	if strings.Contains(p, sampleRoot) || underRoot && !strings.HasPrefix(full, sampleRoot+"/") {
		return fmt.Errorf("path %q is not under {{root}}", p)
	}
	return nil
}

// checkOverlap refuses an entry beneath a link or a file. It ignores case, as a Mac does.
func checkOverlap(entries []Entry) error {
	kinds := map[string]Kind{}
	for _, e := range entries {
		key := strings.ToLower(e.Path)
		if earlier, ok := kinds[key]; ok && (earlier != Dir || e.Kind != Dir) {
			return fmt.Errorf("two entries claim %q", "{{root}}"+strings.TrimPrefix(e.Path, sampleRoot))
		}
		kinds[key] = e.Kind
	}
	return nil
}

func present(field, value string) error {
	if value == "" {
		return fmt.Errorf("%s is missing", field)
	}
	return nil
}

func matches(field, value string, pattern *regexp.Regexp) error {
	if !pattern.MatchString(value) {
		return fmt.Errorf("%s %q does not match %s", field, value, pattern)
	}
	return nil
}

func oneOf[T ~string](field string, value T, allowed []T) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("unknown %s %q; use one of %v", field, value, allowed)
	}
	return nil
}

func optionalOneOf(field, value string, allowed []string) error {
	if value == "" {
		return nil
	}
	return oneOf(field, value, allowed)
}
