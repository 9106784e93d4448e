package effect

import (
	"cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Site says where an effect takes place, and how sure it is to do so.
type Site struct {
	Dirs    []string // the possible working directories
	Astray  *Astray  // nil unless a failed step leads to some of them
	Command string   // as it was written, for a message; it may be empty
	Links   []Link   // made earlier in the command
	Script  *File    // the script on disk that is running, if any
	Depth   int32    // the number of shells inside shells around it
	Runs    Condition
	// Disguised marks text that looked like no shape, and was read without the folder and variables that it would
	// really run with.
	Disguised bool
	// Superseded marks what the reading as bash found where the reading as PowerShell knows better. The floor judges
	// both.
	Superseded bool
	// Unread marks a guess from text that no reader could read. Only the layers above the floor get such effects.
	Unread bool
}

// In returns the site of an effect that surely happens in one folder, which is absolute or empty if unknown.
func In(dir string) Site { return Site{Dirs: []string{cmp.Or(dir, word.Unknown)}, Runs: Here} }

// Condition says on what it depends that an effect happens on this machine.
type Condition uint8

// The conditions.
const (
	Here           Condition = iota + 1 // on nothing but the command's own control flow
	Remotely                            // it is meant for another machine or a container
	IfArgumentRuns                      // another program would have to run its arguments
	IfNameMatches                       // a command of unknown name would have to be this program
	IfDataRuns                          // code of unknown origin would have to be this string of the command
)

// A Link is a name that an earlier part of the command may have made, and that a later path may lead through.
type Link struct {
	Path   string // absolute
	Target string // as written; with Copy, the absolute path of the original
	Copy   bool   // it was copied or moved, so it is a symbolic link only if the original is one
	Moved  bool   // with Copy: the original is gone
	// Replaces is set if something was removed first, so that the link may stand where a folder is now.
	Replaces bool
}

// A File is a file on disk with its text.
type File struct{ Path, Text string }
