package locate

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// Fresh returns a Locator for the same tool call with a budget of its own, for work that must not change another verdict.
func (l *Locator) Fresh() *Locator { return New(l.fs, l.edges, l.roots) }

// FileReader returns a function that reads the files which a name means at a site, within the size cap. It has a budget
// of its own, and finds nothing once that is spent. The system's own programs are left out, as they are when a command
// names them without a path.
func (l *Locator) FileReader() func(site effect.Site, name string) []effect.File {
	var own *Locator
	var texts map[string]string
	return func(site effect.Site, name string) (files []effect.File) {
		if own == nil {
			own, texts = l.Fresh(), map[string]string{}
		}
		for _, t := range own.Resolve(site, name+"/") {
			if _, seen := texts[t.Path]; !seen && !own.isSystem(t.Path) && own.Type(t.Path) == File {
				texts[t.Path] = own.readScript(t.Path)
			}
			if f := (effect.File{Path: t.Path, Text: texts[t.Path]}); f.Text != "" && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
		return files
	}
}

func (l *Locator) readScript(p string) string {
	text, ok := l.fs.Read(p, l.edges.MaxCommandBytes)
	if l.steps += folderSteps + len(text)/bytesPerStep; !ok {
		return ""
	}
	return text
}
