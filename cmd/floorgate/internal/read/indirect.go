package read

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/files"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// WithIndirect returns the command's effects together with those that only the layers above the floor need: the
// commands that git and other programs start, and the files that common programs change.
func (c Command) WithIndirect() *effect.Effects {
	var all effect.Effects
	all.Add(c.Effects)
	// A drive is a place for the layers only on Windows.
	all.Deletes = slices.DeleteFunc(slices.Clone(all.Deletes), func(d effect.Delete) bool {
		return d.Namesakes || d.Filtered || d.WindowsPath && winpath.HasDrive(d.Target) && !c.setting.Machine.Windows
	})
	for _, cmdlet := range all.Cmdlets {
		if c.powerShell && files.IsCmdlet(cmdlet.Name) && len(cmdlet.Dirs) > 0 {
			all.Calls = append(all.Calls, cmdlet)
		}
	}
	c.addUnlisted(&all)
	c.addStarted(&all)
	all.Add(files.Changed(all.Calls, c.setting.Home, c.setting.Machine))
	return &all
}

// OtherMoves returns the moves that are not among the links of later sites, such as those of git mv and Move-Item.
func (c Command) OtherMoves() []effect.Move {
	calls := slices.DeleteFunc(slices.Clone(c.WithIndirect().Calls), func(call effect.Call) bool {
		return !c.powerShell && c.setting.Edges.Delete.Reading.Files.Movers.Has(call.Name)
	})
	return files.Changed(calls, c.setting.Home, c.setting.Machine).Moves
}

// maxStarted bounds the commands of git that are followed, for one tool call.
const maxStarted = 256

// addStarted adds the effects of the commands that git starts.
func (c Command) addStarted(all *effect.Effects) {
	for i, n := 0, 0; i < len(all.Calls); i++ {
		parent := all.Calls[i]
		if parent.Runs != effect.Here {
			continue
		}
		git, _ := gitcall.Read(parent)
		for _, text := range git.Scripts() {
			if n++; n <= maxStarted && all.Work < c.setting.Edges.Delete.Reading.Budgets.Steps && len(git.Dirs) > 0 {
				setting := c.setting
				setting.Dir, setting.Spent = setting.Machine.Folder(git.Dirs[0]), all.Work
				all.Add(shell.Analyze(word.Literal(text), setting))
			} else {
				leaveUnread(all, text)
			}
		}
	}
}

// leaveUnread records the text of a command that is past a bound.
func leaveUnread(all *effect.Effects, text string) {
	all.LostTrack = append(all.LostTrack, effect.LostTrack{Site: effect.Site{Runs: effect.Here}, Cause: effect.TooComplex, Text: word.Literal(text)})
}
