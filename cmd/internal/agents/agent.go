// Package agents describes each coding agent once, for both programs: where its settings lie, how it reads and
// merges them, what switches its hooks off, and where the gate belongs in them. Each agent has a file of its own.
//
// [Agent.Read] says which hooks an agent would run on a [Machine]. It runs nothing and writes nothing. The real
// clients are the oracle for every rule here: see "make test-clients".
//
// The gate links this package and starts before every tool call, so no variable here needs code to be set up.
package agents

import (
	"fmt"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// A Name identifies an agent on command lines and in records.
type Name string

// All returns the agents, in the order in which reports list them.
func All() []*Agent { return []*Agent{claude(), codex(), gemini(), cursor(), copilot()} }

// Names returns the names of [All] without building their descriptions.
func Names() []Name { return []Name{Claude, Codex, Gemini, Cursor, Copilot} }

// NameList spells the names for a message, with "or" before the last.
func NameList() string {
	var names []string
	for _, name := range Names() {
		names = append(names, string(name))
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// ParseName checks a name that a user gave.
func ParseName(text string) (Name, error) {
	for _, name := range Names() {
		if string(name) == text {
			return name, nil
		}
	}
	return "", fmt.Errorf("unknown harness %q: use %s", text, NameList())
}

// Agent returns the description of the agent with this name, or nil if there is none.
func (n Name) Agent() *Agent {
	for _, a := range All() {
		if a.Name == n {
			return a
		}
	}
	return nil
}

// An Agent is one coding agent.
type Agent struct {
	Name Name
	// Title is the name as people write it.
	Title string
	// Programs are its commands. Signs are other paths that show it is installed, where ~ is the home.
	Programs, Signs []string
	// ManagesServers says that "PROGRAM mcp add" changes the servers that it starts.
	ManagesServers bool

	// Folder is its settings folder in the home. FolderVariable names that folder instead, or with
	// VariableNamesHome the home around it.
	Folder, FolderVariable string
	VariableNamesHome      bool
	System                 SystemPath

	// OffFlags and OffVariables switch its hooks off from outside the settings. A flag may have a value after a space.
	OffFlags, OffVariables []string
	// UserOffVariables switch off only the hooks in the user's settings.
	UserOffVariables []string
	// ManagedHooksAlwaysRun says that no variable switches an administrator's hooks off.
	ManagedHooksAlwaysRun bool
	// ProjectVariables give a hook the project's folder, and PluginVariables the folder of its plugin.
	ProjectVariables, PluginVariables []string
	// Bash says that it starts hooks with bash, and not with sh.
	Bash bool
	// HereDocument says that it appends the payload to the hook's command as a here-document, and pipes nothing.
	HereDocument bool
	// AsksOnStdout says that the gate's questions for it travel on standard output.
	AsksOnStdout bool
	// Unseen says what else can switch its hooks off, that no disk shows.
	Unseen string

	Layout     Layout
	Executable ExecutableFiles

	read     func(*Settings)
	projects func(*Settings) []string
}

// A SystemPath is where an administrator's settings lie on each system. The one for Windows has no drive.
type SystemPath struct{ Linux, Mac, Windows string }

// ExecutableFiles are the files and folders through which an agent can be made to run something.
type ExecutableFiles struct {
	// Anywhere count in any folder, InFolder in the agent's settings folder, and InHome in the home.
	Anywhere, InFolder, InHome []string
}

// A Layout says how a hook is written into an agent's settings.
type Layout struct {
	// UserFile lies in the agent's folder, and ProjectFile in the project.
	UserFile, ProjectFile string
	Managed               Managed
	Syntax                jsonfile.Syntax
	Events                []Event
	// Flat says that an event lists hooks and not groups of them, and that the file has a version.
	Flat bool
	// Untyped says that a hook needs no "type", and Named that it has a "name".
	Untyped, Named         bool
	CommandKey, TimeoutKey string
	TimeoutUnit            time.Duration
	// OnFailure says that "onFailure": "block" stops a call whose hook fails or runs out of time.
	OnFailure bool
	// TrustsByPosition says that the user has to approve a hook again when it moves up in its list.
	TrustsByPosition bool
	// RefusalFormat, if set, is the JSON that gives the agent a reason for a refusal. It has one %s.
	RefusalFormat string
	// ShellOnWindows says that hooks get a POSIX shell on Windows too.
	ShellOnWindows bool
}

// Managed says how an administrator wires a hook for all users.
type Managed struct {
	// File lies in the agent's system folder.
	File string
	// Switch, if set, has to be true there, or else a user or a project can switch all hooks off.
	Switch Switch
	// Gap says how a user can still get rid of the hook, if one can.
	Gap string
}

// A Switch is a key in a table. It stands in the hook's own file, or else in the TOML file beside it that File names.
type Switch struct{ File, Table, Key string }

// An Event is one place in the settings where the gate belongs.
type Event struct {
	Name, Matcher string
	// FileTools are the tools that write files, which the layers above the floor need to see.
	FileTools []string
}
