// Package effect is the one description of what a command can do. Every reader produces it, whatever the
// language of the command, and every rule consumes it.
//
// There are five main effects: a [Call], a [Delete], a [Write], a [Move] and [LostTrack]. Each has a [Site]. All
// names, arguments and paths are words in the sense of package word, so they may have unknown parts.
package effect

import (
	"cmp"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

// Effects is all that a command can do, on any path through it.
type Effects struct {
	Calls     []Call
	Deletes   []Delete
	Writes    []Write
	Moves     []Move
	LostTrack []LostTrack

	// IfMktempFails holds the deletes found by analysing the command again, on the assumption that mktemp may fail and
	// print nothing.
	IfMktempFails []Delete
	// Fallible names the programs that may print nothing in that analysis: mktemp, and others such as date.
	Fallible []string

	ForkBombs []ForkBomb
	Formats   []Format
	// Cmdlets are the commands of PowerShell and cmd as they were written, with their folders. What they do is in the
	// fields above.
	Cmdlets []Call

	// InScripts is what the command can do once the shell scripts on disk that it runs are read too, or nil if it runs
	// none. It is kept apart because a script can only add a question.
	InScripts *Effects

	// Candidate is set if the command's text looks like a shape, whether or not anything runs it.
	Candidate Candidate
	// PointsGitElsewhere is set if git is run with a variable that names its repository, such as GIT_DIR.
	PointsGitElsewhere bool
	// NewWorktrees are those that git is told to add.
	NewWorktrees []Worktree
	// Work counts the steps that reading the tool call has taken so far.
	Work int
}

// Add merges in the effects of another analysis of the same tool call. It never changes the slices of more.
func (e *Effects) Add(more *Effects) {
	e.Calls, e.Deletes, e.Writes = join(e.Calls, more.Calls), join(e.Deletes, more.Deletes), join(e.Writes, more.Writes)
	e.Moves, e.LostTrack = join(e.Moves, more.Moves), join(e.LostTrack, more.LostTrack)
	e.ForkBombs, e.Formats, e.Cmdlets = join(e.ForkBombs, more.ForkBombs), join(e.Formats, more.Formats), join(e.Cmdlets, more.Cmdlets)
	if more.InScripts != nil {
		var both Effects
		both.Add(cmp.Or(e.InScripts, &Effects{}))
		both.Add(more.InScripts)
		e.InScripts = &both
	}
	e.IfMktempFails, e.Fallible = join(e.IfMktempFails, more.IfMktempFails), join(e.Fallible, more.Fallible)
	e.Candidate, e.Work = cmp.Or(e.Candidate, more.Candidate), max(e.Work, more.Work)
	e.PointsGitElsewhere, e.NewWorktrees = e.PointsGitElsewhere || more.PointsGitElsewhere, join(e.NewWorktrees, more.NewWorktrees)
}

// join appends, and saves the copy where the list is empty.
func join[T any](list, more []T) []T {
	if len(list) == 0 {
		return slices.Clip(more)
	}
	return append(list, more...)
}

// Unread returns the entries of LostTrack for text that is known, but that no reader could analyse to its end.
func (e *Effects) Unread() []LostTrack {
	return slices.DeleteFunc(slices.Clone(e.LostTrack), func(l LostTrack) bool { return l.Cause == UnknownCode || l.Superseded })
}

// A Call is one program with one possible list of arguments. A wrapped command gives a Call for the wrapper and
// another for the command.
type Call struct {
	Site
	Name  string // the program's name without its folder, in lower case
	Args  []string
	Input []string // the possible texts on standard input
}

// A Delete is the removal of one target.
type Delete struct {
	Site
	Target string
	Extent Extent
	// By names the program that deletes, such as rsync. It is empty for a plain recursive rm or find. The floor is more
	// lenient outside the project when it is set, because such programs are often used there on purpose.
	By string
	// Some is set if the program deletes only some of what is in the target, as rsync --delete does.
	Some bool
	// InCode is set for a delete by a library call in inline code, such as Python's shutil.rmtree. The reader can
	// seldom work out such a target, so the floor does not ask about an unknown one.
	InCode bool
	// Moved is set if Target is where the deleted files were before the command moved them.
	Moved bool
	// WindowsPath is set if Target is a whole path on a drive or a share, in the form of package winpath.
	WindowsPath bool
	// Namesakes is set if files with the target's name are also deleted in every subfolder of its folder, as with del
	// /s.
	Namesakes bool
	// Filtered is set if Target is all entries of a folder, of which a filter of PowerShell picks some.
	Filtered bool
	// Mirror is set if the delete makes a folder match another, as robocopy /mir does.
	Mirror bool
}

// Extent says whether a delete takes what lies below its target.
type Extent uint8

// The extents.
const (
	Recursive            Extent = iota + 1
	MaybeRecursive              // only if an unknown argument is the recursive flag
	RecursiveIfConfirmed        // the program asks first, as Remove-Item does
	OneEntry                    // a file or a link
	Untracked                   // all below the target that git does not track
)

// A Write changes one file, or makes it.
type Write struct {
	Site
	Target   string
	ModeOnly bool // only its mode or owner changes
	Tree     bool // the change applies to everything below it too
}

// A Move renames, copies or links files.
type Move struct {
	Site
	Kind        MoveKind
	Sources     []string
	Destination string
	Placement   Placement
	Trees       bool // a source may be a folder, with all that it holds
	// SlashMeansContents is set if a source with a final slash stands for what is in that folder.
	SlashMeansContents bool
	// AfterMkdir is set if the command may have made the destination, so that it is a folder though the disk lacks it.
	AfterMkdir bool
}

// MoveKind says what becomes of the source of a move.
type MoveKind uint8

// The kinds of move.
const (
	Rename MoveKind = iota + 1 // the source goes
	Copy
	Symlink
	HardLink
)

// Placement says whether the destination of a move is the new name or the folder that gets it.
type Placement uint8

// The placements.
const (
	AsName Placement = iota + 1
	IntoFolder
	IntoFolderIfOne // into the destination if that is a folder, and otherwise as the new name
	Away            // to a place that the command does not name, such as the trash
)

// LostTrack is a point from which a reader cannot tell what the command does.
type LostTrack struct {
	Site
	Cause Cause
	Text  string // the text that was not read to its end; empty with [UnknownCode]
	// LooksLike is the shape that the text looks like, if any. With [UnknownCode], it is one that some string in the
	// command looks like, since that string may be the code.
	LooksLike edges.Shape
}

// IsUnparsedCommand reports whether the command itself did not parse, as opposed to text that it hands to a shell.
func (l LostTrack) IsUnparsedCommand() bool { return l.Depth == 0 && l.Cause == Unparseable }

// Cause says why a reader lost track.
type Cause uint8

// The causes.
const (
	Oversize Cause = iota + 1
	Unparseable
	TooComplex  // nested past a bound, or past the work budget
	Skimmed     // past the work budget, but a second, coarse reading got to the end; see shell/skim.go
	TooDeep     // shells inside shells, past the published depth
	UnknownCode // the command runs text that it does not spell out, as in eval "$x"
)

// A ForkBomb is a function that starts copies of itself without end.
type ForkBomb struct {
	Site
	Literal bool // it is the well-known spelling, which counts even as quoted text
}

// A Format is a Windows command that formats or clears a volume.
type Format struct {
	Site
	Program string
}

// A Worktree is a work tree that git worktree add creates.
type Worktree struct {
	Of   string // the work tree in which git is run
	Path string
}

// A Candidate says which shape a text looks like once quotes and escapes are removed.
type Candidate struct {
	Shape     edges.Shape // empty for none
	InPayload bool        // the text was handed to an inner shell, as with bash -c; this is not the hook's payload
}
