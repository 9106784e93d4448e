package report

import (
	"bytes"
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/verify"
)

// maxLocatedBytes is the size of the largest file in which a line is looked for.
const maxLocatedBytes = 4 << 20

// A locator finds the line that an alert belongs on.
type locator struct {
	inputs []verify.Input
	// main is the page, or with the built-in page the file that was checked.
	main  string
	texts map[string][]byte
}

func newLocator(inputs []verify.Input) *locator {
	l := &locator{inputs: inputs, texts: map[string][]byte{}}
	l.main = cmp.Or(l.named("page"), l.named("gate"), l.named("edges"), l.named("file"), l.onDisk(l.named("settings")), "floor-claims.json")
	return l
}

func (l *locator) named(role string) string {
	if i := slices.IndexFunc(l.inputs, func(in verify.Input) bool { return in.Role == role && in.Name != "built in" }); i >= 0 {
		return l.inputs[i].Name
	}
	return ""
}

// onDisk turns a path of the audited machine into one of this machine, if the audit had a root here.
func (l *locator) onDisk(path string) string {
	under := filepath.Join(l.named("root"), path)
	if _, err := os.Lstat(under); err == nil && path != "" {
		return under
	}
	return path
}

// settingsPlace matches the subject of an audit's finding, such as "./.claude/settings.json PreToolUse[0][0]".
var settingsPlace = regexp.MustCompile(`^([~.]?)(/.*?)(?: (\w+)(?:\[\d+\])+)?$`)

// pageKeys holds where on the page the findings without a claim belong.
var pageKeys = map[string]string{"tiers": "shapes", "vocabularies": "receipts"}

func (l *locator) locate(a *alert) object {
	f := a.first()
	path, key := l.main, cmp.Or(f.Claim, pageKeys[f.ID], f.ID)
	if a.result.Kind == KindEdges {
		key = "fingerprint"
	}
	if m := settingsPlace.FindStringSubmatch(f.Subject); m != nil && a.result.Kind == verify.Installation {
		folder := map[string]string{"~": cmp.Or(l.named("home"), "~"), ".": cmp.Or(l.named("project"), ".")}[m[1]]
		path, key = l.onDisk(filepath.Join(folder, m[2])), m[3]
	}
	line := 1
	if before, _, found := bytes.Cut(l.text(path), []byte(`"`+key+`"`)); found && key != "" {
		line += bytes.Count(before, []byte("\n"))
	}
	return object{
		"artifactLocation": object{"uri": uriOf(path)},
		"region":           object{"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
	}
}

// text returns a file's contents only if they are what the run read.
func (l *locator) text(path string) []byte {
	text, known := l.texts[path]
	if info, err := os.Stat(path); !known && err == nil && info.Mode().IsRegular() {
		text, _ = bounded.File(path, maxLocatedBytes) // without it, the alert goes on the first line
		digest := verify.NewInput("", "", text).Digest
		if !slices.ContainsFunc(l.inputs, func(in verify.Input) bool { return in.Digest == digest }) {
			text = nil
		}
		l.texts[path] = text
	}
	return text
}

// uriOf is relative to the working folder, which GitHub takes for the top of the repository. It follows no link, so this does.
func uriOf(path string) string {
	path, here := resolved(path), resolved(".")
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return (&url.URL{Path: filepath.ToSlash(relative)}).String()
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// resolved returns an absolute path with no links in as much of it as exists.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working folder, and then nothing is relative
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path && path != "" {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
