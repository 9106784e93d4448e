package read

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/files"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/sketch"
)

// UnreadTexts returns the texts that this machine may run and that were not read to their end, each once.
func UnreadTexts(effects *effect.Effects) (texts []string) {
	seen := map[string]bool{}
	for _, lost := range effects.LostTrack {
		if lost.Text != "" && lost.Runs == effect.Here && !seen[lost.Text] {
			texts, seen[lost.Text] = append(texts, lost.Text), true
		}
	}
	return texts
}

// Sketch returns the would-be effects of texts that were not read, and whether those are all of them.
func Sketch(texts []string, s Setting) (effects *effect.Effects, all bool) {
	effects, all = sketch.Effects(texts, sketch.Setting{Edges: s.Edges, Dir: s.inBash(s.Dir), Home: s.inBash(s.Home), Examined: s.examines})
	effects.Add(files.Changed(effects.Calls, s.inBash(s.Home), s.machine()))
	return effects, all
}

// examines reports whether the layers above the floor look at a program's arguments.
func (s Setting) examines(program string) bool {
	return files.Examines(program) || s.Examined != nil && s.Examined(program)
}
