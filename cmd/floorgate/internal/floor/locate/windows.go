package floor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/powershell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// JudgeWindows is [Judge] for the PowerShell and cmd text in a command. Project is the folder that the
// agent names, or empty.
func JudgeWindows(command string, a *powershell.Analysis, project string, s *Scanner, l *locate.Locator) []ruling.Ruling {
	j := &judge{Scanner: s, locator: l}
	for _, d := range a.Doubts {
		if a.AlsoBash && d.Text == command || j.Candidate(d.Text) == "" { // [Judge] has ruled on what bash makes of it
			j.windowsDoubt(d)
		} else {
			j.doubt(d)
		}
	}
	var onUnix []shell.Delete
	for _, d := range a.Deletes {
		if powershell.IsWindows(d.Target) {
			root := powershell.Absolute(&s.Delete.Windows, word.Unknown, "", cmp.Or(project, a.Dir))
			j.windowsDelete(d, windowsPlaces{s.Delete.Windows.Places.Get(), a.Home, root})
		} else {
			d.Dirs = []string{"/"}
			onUnix = append(onUnix, shell.Delete{Site: d.Site, Target: d.Target})
		}
	}
	j.deletes(onUnix)
	for _, f := range a.Formats {
		j.deny(f.Site, MakeFilesystem, f.Program+" would erase a volume", leaveToUser)
	}
	for _, native := range a.Native {
		j.rulings = append(j.rulings, Judge(native.Text, native.Analysis, s, l)...)
	}
	if l.Exhausted() && !a.OnlyBash {
		j.doubt(unfinished(command))
		j.windowsDoubt(unfinished(command))
	}
	if a.Lost {
		j.windowsLost(strings.Join(a.Data, " "))
	}
	if len(j.rulings) > 0 || a.OnlyBash {
		return j.rulings
	}
	shape := j.windowsCandidate(command)
	if !a.FromBash {
		shape = cmp.Or(shape, j.Candidate(command))
	} else if shape != "" && j.Candidate(command) != "" {
		return nil // [Judge] has ruled on it
	}
	if shape != "" {
		j.rule(shell.Site{Reach: shell.Here}, ruling.Ruling{Rule: shape, Verdict: ruling.Pass, Why: "text looks like this shape, but nothing runs it as such"})
	}
	return j.rulings
}

// windowsDoubt refuses a candidate of Windows in text that could not be read.
func (j *judge) windowsDoubt(d shell.Doubt) {
	shape := j.windowsCandidate(d.Text)
	if shape == "" {
		return
	}
	confidence, why := ruling.ParseFailed, "cannot be parsed"
	switch d.Cause {
	case shell.Oversize:
		confidence, why = ruling.Oversize, "is too large to be parsed"
	case shell.TooDeep:
		confidence, why = ruling.Reparsed, "nests shells too deeply to be followed"
	case shell.TooComplex:
		why = "is too intricate to be followed"
	}
	j.rule(d.Site, ruling.Ruling{
		Rule: shape, Verdict: ruling.Deny, Confidence: confidence,
		Why:     "the command holds text that looks destructive on Windows, and it " + why,
		Instead: "Check its quotes and brackets, and split it into short, plain commands. Write long text with a file tool.",
	})
}

func (j *judge) windowsLost(data string) {
	if shape := cmp.Or(j.windowsCandidate(data), j.Candidate(data)); shape != "" {
		j.rule(shell.Site{Reach: shell.Here}, ruling.Ruling{
			Rule: shape, Verdict: ruling.Ask, Class: ruling.Untraced,
			Why:     "the command holds text that looks destructive, and PowerShell or cmd runs text that could not be followed",
			Instead: "Write out the commands that are to run, or split the two parts.",
		})
	}
}

func (j *judge) windowsDelete(d powershell.Delete, places windowsPlaces) {
	if !word.Known(d.Target) {
		j.delete(d.Site, locate.Target{Path: d.Target})
		return
	}
	r := ruling.Ruling{Rule: RecursiveDelete, Verdict: ruling.Pass, Why: "a recursive delete reaches " + word.Show(d.Target)}
	if location := places.locate(d.Target); location != 0 {
		r.Verdict, r.Why = ruling.Deny, r.Why+", which is "+location.String()
		r.Instead = "Delete only the folder that is meant. If this must go, ask the user to delete it."
	}
	j.rule(d.Site, r)
}

// windowsPlaces locates Windows paths by their text alone.
type windowsPlaces struct {
	*edges.WindowsPlaces
	home, project string
}

// locate returns the protected location that a target can reach, or 0.
func (p windowsPlaces) locate(target string) locate.Location {
	names := windowsNames(target)
	contents := false
	for last := len(names) - 1; last > 0 && isEverything(names[last]); last-- {
		names, contents = names[:last], true
	}
	home, project := windowsNames(p.home), windowsNames(p.project)
	// Only a drive, or the share that stands for one, has system folders and homes.
	onDrive := len(names) > 1 && (strings.HasSuffix(names[0], ":/") || strings.HasSuffix(names[0], "$/"))
	among := func(table edges.List) bool {
		return onDrive && table.Any(func(entry string) bool { return fits(names[1], entry) })
	}
	inHomes := among(p.Homes)
	switch {
	case len(names) == 1:
		return locate.Volume
	case onDrive && p.Temporary.Any(func(entry string) bool { return strings.HasPrefix(strings.Join(names[1:], "/")+"/", entry+"/") }):
		return 0
	case among(p.SystemTrees), len(names) == 2 && among(p.SystemFolders):
		return locate.System
	case inHomes && len(names) <= 3, leadsTo(names, home):
		return locate.Home
	case contents && slices.Equal(names, project):
		return 0
	case inHomes && len(names) == 4, len(names) == len(home)+1 && leadsTo(names[:len(home)], home):
		return locate.Home
	case leadsTo(names, project):
		return locate.ProjectRoot
	}
	return 0
}

// windowsNames returns the root and the names of a Windows path in lower case, and nil for any other path.
func windowsNames(p string) []string {
	if !powershell.IsWindows(p) {
		return nil
	}
	root, names := powershell.SplitRoot(strings.ToLower(p))
	return append([]string{root}, names...)
}

func isEverything(name string) bool {
	return word.IsFound(name) || word.IsGlob(name) && strings.Trim(name, word.Star+word.StarDot+".") == ""
}

// fits reports whether a name, which may be a glob, can be a table's entry. There ? stands for a space or a digit.
func fits(name, entry string) bool {
	return word.Match(word.Pattern(entry), name) || word.Match(name, strings.ReplaceAll(entry, "?", " "))
}

// leadsTo reports whether names, which may be globs, can be a folder or lie above it.
func leadsTo(names, folder []string) bool {
	return len(names) > 0 && len(names) <= len(folder) && slices.EqualFunc(names, folder[:len(names)], word.Match)
}
