package edges

import "strings"

// Windows describes a recursive delete in PowerShell and cmd. Names are in lower case.
type Windows struct {
	PowerShells List            `json:"powershells"`
	CmdShells   List            `json:"cmd_shells"`
	Cmdlets     List            `json:"cmdlets"`  // delete, and are recursive with Recurse
	Commands    List            `json:"commands"` // delete, and are recursive with RecursiveSwitch
	Mirrors     map[string]List `json:"mirrors"`  // the switches that delete in the destination

	Recurse           Parameters `json:"recurse"`
	RecurseUnlikeUnix Parameters `json:"recurse_unlike_unix"`  // the spellings that no Unix rm shares
	RecurseOfAListing Parameters `json:"recurse_of_a_listing"` // make a listing recursive, and so a delete that it is piped into; for unparsed text
	RecursiveSwitch   string     `json:"recursive_switch"`
	EncodedCommand    Parameters `json:"encoded_command"`
	OwnVerbs          List       `json:"own_verbs"` // programs whose arguments name no command of Windows, as in git rm

	Limits struct {
		Values       int `json:"values"`        // of one variable
		Nesting      int `json:"nesting"`       // of the syntax
		CallNesting  int `json:"call_nesting"`  // of the syntax, calls and payloads together
		ProgramBytes int `json:"program_bytes"` // of a program's path, in text that is not parsed
		ShellBytes   int `json:"shell_bytes"`   // of a shell's path, among another program's arguments
	} `json:"limits"`
	Places  *Lazy[WindowsPlaces]  `json:"places"`
	Reading *Lazy[WindowsReading] `json:"reading"`
}

// WindowsPlaces are patterns below any drive's root. A question mark stands for a space or a digit.
type WindowsPlaces struct {
	SystemTrees   List `json:"system_trees"`   // protected, with everything inside them
	SystemFolders List `json:"system_folders"` // protected themselves, but not what lies inside them
	Homes         List `json:"homes"`          // the folders that hold homes
	Temporary     List `json:"temporary"`      // not protected, though inside a system tree
	// These may be deleted unasked, unless they hold the project.
	Disposable       List `json:"disposable"`
	DisposableInHome List `json:"disposable_in_home"` // below a home, and not a drive's root
}

// WindowsReading says what the commands of PowerShell and cmd do with their arguments.
type WindowsReading struct {
	Cmdlets                Cmdlets    `json:"cmdlets"`
	DataVerbs              List       `json:"data_verbs"` // any other cmdlet with one of these verbs takes its arguments as data
	DataAliases            List       `json:"data_aliases"`
	ValuedParameters       Parameters `json:"valued_parameters"`       // of all cmdlets; an abbreviation means the first that it fits
	RemoteParameters       Parameters `json:"remote_parameters"`       // of Invoke-Command
	ForceParameters        Parameters `json:"force_parameters"`        // let Set-Variable change one of ReadOnlyVariables
	ReadOnlyVariables      List       `json:"read_only_variables"`     // an assignment to one changes nothing
	DeepListingParameters  Parameters `json:"deep_listing_parameters"` // of Get-ChildItem
	DryRunParameters       Parameters `json:"dry_run_parameters"`      // of a delete
	FormatDryRunParameters Parameters `json:"format_dry_run_parameters"`
	UnixRmLetters          List       `json:"unix_rm_letters"`     // on a Mac, rm is the Unix program
	PathProperties         List       `json:"path_properties"`     // give the path of an item
	TreeDeleteMethods      List       `json:"tree_delete_methods"` // of .NET and COM; they delete the folder in their first argument, whatever it holds
	Pwsh                   struct {   // the options of PowerShell itself
		Command              Parameters `json:"command"`
		CommandWithArguments Parameters `json:"command_with_arguments"`
		File                 Parameters `json:"file"`
		Directory            Parameters `json:"directory"`
		Valued               Parameters `json:"valued"`
	} `json:"pwsh"`
	Cmd struct {
		CommandLetters    List `json:"command_letters"` // the letters of the switches that a command follows, as in cmd /c
		FileDeleters      List `json:"file_deleters"`   // with the recursive switch, they delete by name in every folder below
		DataCommands      List `json:"data_commands"`
		DirectoryCommands List `json:"directory_commands"`
		Prefixes          List `json:"prefixes"` // may stand before a command
		MirrorDryRun      List `json:"mirror_dry_run"`
	} `json:"cmd"`
	OtherDrives List `json:"other_drives"` // hold no files
	// SpecialFolders are .NET's names for folders in the home. The folder's own name lacks the "my".
	SpecialFolders List `json:"special_folders"`
	// Variables gives the values that Windows usually has. The gate's own environment decides nothing.
	Variables map[string]string `json:"variables"`
	Homes     string            `json:"homes"` // holds the user's home, if the agent gives none in the form of Windows
}

// Cmdlets lists the cmdlets whose effect the reader works out. Each list also holds the other names that it treats the
// same way.
type Cmdlets struct {
	SetLocation      List `json:"set_location"`
	PopLocation      List `json:"pop_location"`
	GetLocation      List `json:"get_location"`
	InvokeExpression List `json:"invoke_expression"`
	InvokeCommand    List `json:"invoke_command"`
	StartProcess     List `json:"start_process"`
	SetAlias         List `json:"set_alias"`
	SetVariable      List `json:"set_variable"`
	GetChildItem     List `json:"get_child_item"`
	GetItem          List `json:"get_item"`
	GetCommand       List `json:"get_command"`
	JoinPath         List `json:"join_path"`
	WriteOutput      List `json:"write_output"`
	WhereObject      List `json:"where_object"`
	SelectObject     List `json:"select_object"`
	ForeachObject    List `json:"foreach_object"`
}

// IsShell reports whether a program is PowerShell or cmd.
func (w *Windows) IsShell(program string) bool {
	return w.CmdShells.Has(program) || w.PowerShells.Has(program)
}

// Parameters lists parameters of PowerShell. What stands in brackets may be cut short: -r[ecurse] is -r, -re and so on.
type Parameters []string

// Has reports whether a flag, in any case, is one of the parameters.
func (ps Parameters) Has(flag string) bool { return ps.Name(flag) != "" }

// Name returns the full name, without its dash, of the first parameter that a flag can be, or the empty string.
func (ps Parameters) Name(flag string) string {
	if !strings.HasPrefix(flag, "-") {
		return ""
	}
	for _, p := range ps {
		required, optional, _ := strings.Cut(strings.TrimSuffix(p, "]"), "[")
		if name := required + optional; len(flag) >= len(required) && len(flag) <= len(name) && strings.EqualFold(flag, name[:len(flag)]) {
			return name[1:]
		}
	}
	return ""
}
