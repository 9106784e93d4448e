package locate

import (
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Fresh returns a Locator for the same tool call with a budget of its own, for work that must not change another verdict.
func (l *Locator) Fresh() *Locator {
	return &Locator{fs: l.fs, edges: l.edges, places: l.places, roots: l.roots, machine: l.machine}
}

// FileReader returns a function that reads the files which a name may refer to at a site, up to the size limit for a
// command. It has a budget of its own, and finds nothing once that is used up. It skips files in system locations, so
// /usr/bin/foo is treated like a bare foo.
func (l *Locator) FileReader() func(site effect.Site, name string) []effect.File {
	var own *Locator
	var texts map[string]string
	return func(site effect.Site, name string) (files []effect.File) {
		if own == nil {
			own, texts = l.Fresh(), map[string]string{}
		}
		for _, t := range own.filesNamed(site, name) {
			if _, seen := texts[t.Path]; !seen && !own.Exhausted() && !own.isSystem(t.Path) && own.Type(t.Path) == File {
				texts[t.Path] = own.readScript(t.Path)
			}
			if f := (effect.File{Path: t.Path, Text: texts[t.Path]}); f.Text != "" && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
		return files
	}
}

// filesNamed resolves a name whose last component may be a glob.
func (l *Locator) filesNamed(site effect.Site, name string) (targets []Target) {
	if word.Exact(name) {
		return l.Resolve(site, name+"/")
	}
	for _, dir := range l.Resolve(site, path.Dir(name)+"/") {
		if l.Type(dir.Path) != Folder || l.OnlyReserveLeft() {
			continue
		}
		files, read := l.fs.Files(dir.Path, maxListedFiles)
		if l.steps += folderSteps + read*entrySteps; read > maxListedFiles { // the listing is cut short, and its order is arbitrary
			continue
		}
		for _, file := range slices.Sorted(slices.Values(files)) {
			if l.steps += l.matchSteps(path.Base(name), file); !l.Exhausted() && word.MatchName(path.Base(name), file) {
				targets = append(targets, Target{Path: path.Join(dir.Path, file)})
			}
		}
	}
	return targets
}

// maxListedFiles bounds a folder in which scripts are looked for.
const maxListedFiles = 1000

func (l *Locator) readScript(p string) string {
	text, ok := l.fs.Read(p, l.edges.MaxCommandBytes)
	if l.steps += folderSteps + len(text)/bytesPerStep; !ok {
		return ""
	}
	return text
}
