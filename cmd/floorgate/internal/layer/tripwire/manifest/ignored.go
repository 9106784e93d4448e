package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// findIgnored lists what git ignores among the targets. No status shows it, and it is often the only copy of a secret.
// Single files come first, and shallow ones before deep ones.
func (m *Manifest) findIgnored() {
	reached := slices.Concat(m.Targets, m.Pieces)
	tops, folders := slices.Clone(m.Repositories), map[string]bool{}
	for _, target := range reached {
		if folder := target[:strings.LastIndexByte(target, '/')+1]; !folders[folder] {
			folders[folder], tops = true, append(tops, workTreeAround(target))
		}
	}
	slices.Sort(tops)
	tops = slices.Compact(tops)
	for _, top := range tops[:min(len(tops), enumerate.MaxRepositories)] {
		if top == "" {
			continue
		}
		ignored, err := repository(top).others("!!")
		if err != nil {
			m.noteUnsaved("ignored files of "+word.Show(top), unsavedWork{}, err)
		}
		for _, p := range ignored {
			m.ignored = append(m.ignored, m.reachedIn(p, reached)...)
		}
	}
	isFolder := func(p string) int { return strings.Count(p[len(p)-1:], "/") }
	slices.SortFunc(m.ignored, func(a, b string) int {
		return cmp.Or(isFolder(a)-isFolder(b), strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	m.ignored = slices.Compact(m.ignored)
}

// reachedIn returns an ignored path if all of it would go, and else the targets inside it.
func (m Manifest) reachedIn(ignored string, targets []string) (inside []string) {
	name, isFolder := strings.CutSuffix(ignored, "/")
	if m.Holds(name) {
		return []string{ignored}
	}
	for i := 0; isFolder && i < len(targets); i++ {
		if strings.HasPrefix(targets[i], ignored) {
			inside = append(inside, targets[i])
		}
	}
	return inside
}
