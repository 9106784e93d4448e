// Package read turns a tool call into effects. It joins the readers in its subfolders, so that no rule needs to know
// which language a command was written in.
package read

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/files"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/powershell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Setting is what is known before a tool call starts. The folders are as the agent gives them, in the form of Unix or of
// Windows.
type Setting struct {
	Edges              *edges.Edges
	Dir, Home, TempDir string
	// MayBePowerShell is set if, on Windows, the text of a Bash tool may be run by PowerShell.
	MayBePowerShell bool
	// ReadFiles returns the files that a name may mean. If it is nil, no script on disk is read.
	ReadFiles func(site effect.Site, name string) []effect.File
	// Examined reports whether a layer above the floor looks at the arguments of a program. It may be nil.
	Examined func(program string) bool
	// TopLevel returns the git work tree around a folder, or the empty string. It may be nil.
	TopLevel func(dir string) string
	// Folders tells whether a cd succeeds. If it is nil, each may fail.
	Folders shell.Folders
}

// A Command is a shell command that has been read.
type Command struct {
	// Effects is what the command spells out. The edges decide all of it.
	Effects *effect.Effects

	setting    shell.Setting
	powerShell bool
}

func (s Setting) forReaders() powershell.Setting {
	var scripts *shell.Scripts
	if s.ReadFiles != nil {
		scripts = &shell.Scripts{Read: s.ReadFiles}
	}
	return powershell.Setting{Dir: s.Dir, Home: s.Home, Setting: shell.Setting{
		Edges: s.Edges, Scanner: candidate.NewScanner(s.Edges), Dir: s.inBash(s.Dir), Home: s.inBash(s.Home), TempDir: s.inBash(s.TempDir),
		TopLevel: s.TopLevel, Scripts: scripts, Folders: s.Folders, Examined: s.examines, Machine: s.machine(),
	}}
}

func (s Setting) machine() winpath.Machine { return winpath.MachineOf(s.Home) }

// inBash spells one of the setting's folders as bash does. It is empty if bash has no name for it.
func (s Setting) inBash(dir string) string { return s.machine().Folder(dir) }

// PowerShell reads the command of a PowerShell tool.
func PowerShell(text string, s Setting) Command {
	setting := s.forReaders()
	return Command{Effects: powershell.Analyze(text, nil, setting), setting: setting.Setting, powerShell: true}
}

// Bash reads the command of a Bash tool, as bash and zsh and then for any PowerShell or cmd in it.
func Bash(text string, s Setting) Command {
	setting := s.forReaders()
	if setting.Machine.Windows && s.MayBePowerShell { // it takes backslashes and commands otherwise, so no relative path is sure
		setting.Setting.Dir, setting.Setting.Home = "", ""
	}
	bash := shell.Analyze(text, setting.Setting)
	windows := powershell.Analyze(text, bash, setting)
	unread := len(bash.Unread()) > 0
	if !unread {
		windows.Cmdlets = nil // they only repeat the calls of bash
	}
	for i := range bash.LostTrack {
		switch lost := &bash.LostTrack[i]; {
		case lost.Cause == effect.UnknownCode:
			lost.Superseded = unread
		case lost.IsUnparsedCommand(): // PowerShell has tried it, and reports it if that failed too
			lost.Superseded = true
		case lost.Cause != effect.Skimmed:
			lost.LooksLike = setting.Scanner.Any(lost.Text)
		}
	}
	// Where only the reader of PowerShell knows the directory, its reading is the better one.
	if len(windows.Deletes) > 0 && setting.Setting.Dir == "" && winpath.IsWindows(winpath.Absolute(&s.Edges.Delete.Windows, word.Unknown, "", s.Dir)) {
		for i := range bash.Deletes {
			bash.Deletes[i].Superseded = true
		}
	}
	bash.Add(windows)
	return Command{Effects: bash, setting: setting.Setting}
}

// FileWrite returns the effects of a tool that writes the named files.
func FileWrite(paths []string, s Setting) *effect.Effects {
	return files.Written(effect.In(s.inBash(s.Dir)), paths, s.inBash(s.Home), s.machine())
}
