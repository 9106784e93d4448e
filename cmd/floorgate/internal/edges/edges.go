// Package edges holds the gate's constants.
//
// Two JSON documents are embedded as they stand, so that a checker can find them in the binary without
// running it. The fingerprint covers edges.json. vocabulary.json lies outside it.
package edges

// Edges draws the boundary of the floor.
type Edges struct {
	Delete           Delete    `json:"rm_recursive_force"`
	Intrinsic        Intrinsic `json:"intrinsic_unconditional"`
	SafeRootPrefixes []string  `json:"safe_root_prefixes"`
	SafeRootExact    []string  `json:"safe_root_exact"`
	MaxCommandBytes  int       `json:"max_command_bytes"`
	ReparseDepth     int       `json:"reparse_depth"`

	initials [32]uint32 // the first two letters of the shapes' programs, as bits
}

// Delete describes a recursive delete and the places that it may not reach.
type Delete struct {
	Programs Words   `json:"programs"`
	Finders  Words   `json:"finders"`
	Places   Places  `json:"places"`
	Windows  Windows `json:"windows"`
	Reading  Reading `json:"reading"`
}

// Windows describes a recursive delete in PowerShell and cmd. Places are patterns below any drive's root.
// All entries are in lower case.
type Windows struct {
	PowerShells   Words `json:"powershells"`
	Cmdlets       Words `json:"cmdlets"`        // recursive with -Recurse
	Commands      Words `json:"commands"`       // recursive with /s
	Mirrors       Table `json:"mirrors"`        // the switches that delete in the destination
	SystemTrees   Words `json:"system_trees"`   // with all that they hold
	SystemFolders Words `json:"system_folders"` // what lies below one is free
	Homes         Words `json:"homes"`          // the folders that hold homes
	Temporary     Words `json:"temporary"`      // free, though inside a system tree
}

// Places names the locations that are protected even where a project would include them.
type Places struct {
	SystemTrees   Words  `json:"system_trees"`   // with all that they hold
	SystemFolders Words  `json:"system_folders"` // a project may lie below one
	Homes         Words  `json:"homes"`          // patterns
	Volumes       Words  `json:"volumes"`        // patterns
	Caseless      Words  `json:"caseless"`       // taken to ignore case where they do not exist
	DataVolume    string `json:"data_volume"`    // a second name for the root
	Aliases       Table  `json:"aliases"`
}

// Reading says what programs do with their arguments. It serves every shape.
type Reading struct {
	Shells       Words `json:"shells"`
	Remotes      Words `json:"remotes"`
	Interpreters Words `json:"interpreters"` // without a version suffix
	ShellCalls   Words `json:"shell_calls"`  // functions of those languages that start a command
	DataPrograms Words `json:"data_programs"`
	DataVerbs    Table `json:"data_verbs"` // what follows the verb is data
	// RunningOptions are the exceptions to the two tables of data: options whose value is run.
	RunningOptions Table `json:"running_options"`
	FileRunners    Words `json:"file_runners"` // they run the commands in a file

	wrappers Table // see [Reading.Wrapper]
}

// Wrapper describes a program that runs the command in its arguments.
type Wrapper struct {
	Valued   Words `json:"valued"`   // options that take a value, besides those in Chdir, Script and Replace
	Chdir    Words `json:"chdir"`    // options that name the command's directory
	Script   Words `json:"script"`   // options whose value is shell text
	Replace  Words `json:"replace"`  // options that name a placeholder for input
	Query    Words `json:"query"`    // options with which nothing runs
	Login    Words `json:"login"`    // options that start in another user's home
	Operands int   `json:"operands"` // operands that come before the command
	Traits   Words `json:"traits"`   // of the Trait constants
}

// The traits of a [Wrapper].
const (
	TraitBuiltin = "builtin" // the command may be a builtin of the calling shell
	TraitJoins   = "joins"   // the arguments are joined and given to a shell
	TraitFeeds   = "feeds"   // standard input becomes arguments
	TraitRemote  = "remote"  // the command runs on another machine
	TraitShell   = "shell"   // without a command it starts a shell
)

// Intrinsic describes the five shapes that no target makes safe.
type Intrinsic struct {
	DD struct {
		Programs Words `json:"programs"`
		Operands Words `json:"operands"`
		Disks    Words `json:"disks"` // patterns under /dev, for redirects too
	} `json:"dd_rawdisk"`
	Mkfs struct {
		Programs Words `json:"programs"` // patterns
		Verbs    Table `json:"verbs"`    // patterns in lower case, by program
		Windows  struct {
			Cmdlets  Words `json:"cmdlets"`
			Commands Words `json:"commands"` // with a drive letter
		} `json:"windows"`
	} `json:"mkfs"`
	ForkBomb struct {
		Literal string `json:"literal"` // without spaces
	} `json:"fork_bomb"`
	Redirect struct {
		Programs Words `json:"programs"`
	} `json:"rawdisk_redirect"`
	Chmod struct {
		Programs Words `json:"programs"`
	} `json:"chmod_777_root"`
}

func (e *Edges) noteInitials() {
	in, w := &e.Intrinsic, &e.Delete.Windows
	for _, programs := range [...]Words{
		e.Delete.Programs, e.Delete.Finders, in.DD.Programs, in.Mkfs.Programs, in.Redirect.Programs, in.Chmod.Programs,
		w.PowerShells, w.Cmdlets, w.Commands, in.Mkfs.Windows.Cmdlets, in.Mkfs.Windows.Commands,
	} {
		for name := range programs.All() {
			e.addInitials(name)
		}
	}
	for _, programs := range [...]Table{in.Mkfs.Verbs, w.Mirrors} {
		for name := range programs.All() {
			e.addInitials(name)
		}
	}
}

func (e *Edges) addInitials(name string) {
	e.initials[name[0]%32] |= 1 << (name[min(1, len(name)-1)] % 32)
}

// MayName reports whether name, in any case, starts as one of the shapes' programs or a shell of Windows does. It saves
// searching each table for each word.
func (e *Edges) MayName(name string) bool {
	return name != "" && e.initials[name[0]%32]&(1<<(name[min(1, len(name)-1)]%32)) != 0
}
