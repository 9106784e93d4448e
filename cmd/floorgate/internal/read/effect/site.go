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
	// Disguised marks an effect that was guessed from text which the reader could not follow, and which did not look
	// like a shape. The text was analysed without its real folder and variables, so its targets may be wrong.
	Disguised bool
	// Superseded marks a result of reading the command as bash, where reading it as PowerShell gave a better one. The
	// floor still judges both.
	Superseded bool
	// Unread marks a guess from text that no reader could read. Only the layers above the floor get such effects.
	Unread bool
}

// In returns the site of an effect that surely happens in one folder, which is absolute or empty if unknown.
func In(dir string) Site { return Site{Dirs: []string{cmp.Or(dir, word.Unknown)}, Runs: Here} }

// Condition says what must be true for an effect to happen on this machine.
type Condition uint8

// The conditions.
const (
	Here           Condition = iota + 1 // nothing: it happens whenever the shell gets to it
	Remotely                            // it is meant for another machine or a container
	IfArgumentRuns                      // another program would have to run its arguments
	IfNameMatches                       // a command of unknown name would have to be this program
	IfDataRuns                          // the unknown text that the command runs, as in eval "$x", would have to be this string
)

// A Link is a link, a copy or a moved file that an earlier part of the command may have made. It is not on the disk
// yet, but a later path may lead through it.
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
