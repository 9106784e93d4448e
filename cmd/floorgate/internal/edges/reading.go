package edges

// Reading says what bash, zsh and the programs that they start do with their arguments. It serves every shape.
type Reading struct {
	Limits      Limits                    `json:"limits"`
	Budgets     Budgets                   `json:"budgets"`
	Shells      Shells                    `json:"shells"`
	Wrappers    map[string]*Lazy[Wrapper] `json:"wrappers"`
	Remotes     List                      `json:"remotes"`      // run commands in a container or on another machine
	FileRunners List                      `json:"file_runners"` // run the commands in a file

	DataPrograms            List            `json:"data_programs"`              // never run their arguments
	DataVerbs               map[string]List `json:"data_verbs"`                 // what follows the verb is data
	RunningOptions          map[string]List `json:"running_options"`            // exceptions to DataPrograms and DataVerbs: options whose value is run
	DataProgramsInArguments List            `json:"data_programs_in_arguments"` // among another program's arguments, what follows one is data

	InlineCode InlineCode        `json:"inline_code"`
	Files      Files             `json:"files"`
	Output     Output            `json:"output"`
	Options    *Lazy[Options]    `json:"options"`
	Idioms     *Lazy[Idioms]     `json:"idioms"`
	Containers *Lazy[Containers] `json:"containers"`
}

// Limits bound how much the shell reader keeps track of. What exceeds a limit becomes unknown or is not read.
type Limits struct {
	Nesting         int `json:"nesting"`           // statements and expansions inside one another
	Values          int `json:"values"`            // of one variable
	Combinations    int `json:"combinations"`      // of values, with which one command is read
	Directories     int `json:"directories"`       // possible working directories; beyond that, those that only a failure leads to are merged
	Skimmed         int `json:"skimmed"`           // the lower limit on values, combinations and rounds in a second, coarse reading
	BraceWords      int `json:"brace_words"`       // from the braces of one word
	BraceRange      int `json:"brace_range"`       // numbers in a range that are listed one by one
	LoopRounds      int `json:"loop_rounds"`       // of a loop of unknown length
	LoopItems       int `json:"loop_items"`        // of a for loop that are followed one by one
	Recursion       int `json:"recursion"`         // calls of a function from within itself
	AppendedBytes   int `json:"appended_bytes"`    // of a file, after which further lines are unknown
	ReplacedBytes   int `json:"replaced_bytes"`    // that a replacement in a variable may add
	PrintfSizeBytes int `json:"printf_size_bytes"` // of the width and precision in a format
	Outputs         int `json:"outputs"`           // pieces of output, written under a condition, that are each tried as the whole output
	EscapeLevels    int `json:"escape_levels"`     // that are decoded in the search for candidates
	DataBytes       int `json:"data_bytes"`        // of one piece of data that is read as a command
	CallTokens      int `json:"call_tokens"`       // in the arguments of a call in inline code
	CodeOptionBytes int `json:"code_option_bytes"` // of a cluster of options that introduces inline code
	Parses          int `json:"parses"`            // attempts to parse one text, with one correction after each
	Faults          int `json:"faults"`            // syntax errors that are cut out of a text that does not parse
	FaultCauses     int `json:"fault_causes"`      // possible causes of one kind that are tried for each syntax error
}

// Budgets bound the work for one tool call. A step is worth about half a microsecond.
type Budgets struct {
	Steps            int `json:"steps"`
	StepsForRecovery int `json:"steps_for_recovery"` // once these are spent, text that does not parse is no longer recovered
	StepsForData     int `json:"steps_for_data"`     // once these are spent, data is no longer read as commands
	ParserFrames     int `json:"parser_frames"`      // of the Go stack
}

// Shells describes the programs that read their scripts as bash or zsh does.
type Shells struct {
	Programs               List   `json:"programs"`
	Posix                  List   `json:"posix"`           // may lack what bash adds
	OtherGrammars          List   `json:"other_grammars"`  // their scripts on disk are not read
	RunVerbs               List   `json:"run_verbs"`       // after one, another program runs the script whose path follows
	ScriptSuffixes         List   `json:"script_suffixes"` // of a file that is read as a script when its text is fed to a shell
	CommandOptions         List   `json:"command_options"` // long forms of -c
	ValuedOptions          List   `json:"valued_options"`
	SingleDashOptions      List   `json:"single_dash_options"` // long options that bash also takes with one dash
	StartupFiles           List   `json:"startup_files"`
	StartupFolderVariables List   `json:"startup_folder_variables"` // name a folder that holds those
	StartupFileVariables   List   `json:"startup_file_variables"`   // name another such file
	CodeVariables          List   `json:"code_variables"`           // hold text that a shell runs or expands by itself
	CommandArrays          List   `json:"command_arrays"`           // set aliases, functions and the paths of programs
	HandlerFunctions       List   `json:"handler_functions"`        // patterns; a shell may call these at any time
	HomeOfRoot             string `json:"home_of_root"`
	HomesOfOthers          string `json:"homes_of_others"`
}

// Wrapper describes a program that runs the command in its arguments.
type Wrapper struct {
	Valued   List `json:"valued"`   // options that take a value, besides those in Chdir, Script and Replace
	Chdir    List `json:"chdir"`    // options that name the command's directory
	Script   List `json:"script"`   // options whose value is shell text
	Replace  List `json:"replace"`  // options that name a placeholder for input
	Query    List `json:"query"`    // options with which nothing runs
	Login    List `json:"login"`    // options that start in another user's home
	Operands int  `json:"operands"` // operands that come before the command
	Traits   List `json:"traits"`   // of the Trait constants
}

// The traits of a [Wrapper].
const (
	TraitBuiltin = "builtin" // the command may be a builtin of the calling shell
	TraitJoins   = "joins"   // the arguments are joined and given to a shell
	TraitFeeds   = "feeds"   // standard input becomes arguments
	TraitRemote  = "remote"  // the command runs on another machine
	TraitShell   = "shell"   // without a command it starts a shell
)

// Wrapper returns the entry for a program, if it has one.
func (r *Reading) Wrapper(program string) (Wrapper, bool) {
	if w, ok := r.Wrappers[program]; ok {
		return *w.Get(), true
	}
	return Wrapper{}, false
}

// InlineCode describes the interpreters of other languages. They are listed by syntax, without a version suffix.
type InlineCode struct {
	Python            List `json:"python"`
	JavaScript        List `json:"javascript"`
	Ruby              List `json:"ruby"`
	Awk               List `json:"awk"`
	Others            List `json:"others"`
	CodeOptions       List `json:"code_options"`
	CodeOptionLetters List `json:"code_option_letters"` // end a cluster of options that code follows
	ShellCalls        List `json:"shell_calls"`         // functions that start a command
	SplittingCalls    List `json:"splitting_calls"`     // only split a command into words
	DirectoryWords    List `json:"directory_words"`     // code that holds one may run its commands anywhere
}

// Files lists the programs that copy, link, remove or change a file, and the names of file descriptors.
type Files struct {
	Copiers           List              `json:"copiers"`
	LinkMakers        List              `json:"link_makers"`    // the copiers that can make a symbolic link
	Movers            List              `json:"movers"`         // the copiers that take the original away
	PlainRemovers     List              `json:"plain_removers"` // after one, a link may stand where a folder is now
	RemovingVerbs     map[string]List   `json:"removing_verbs"` // with one, a program may take away the folders that it is given
	Editors           List              `json:"editors"`        // the data programs that can change a file
	ModeChangers      List              `json:"mode_changers"`  // the other programs that leave its text alone
	Descriptors       map[string]string `json:"descriptors"`
	DescriptorFolders List              `json:"descriptor_folders"`
}

// Output says what programs print.
type Output struct {
	Silent        List   `json:"silent"`
	LineFilters   List   `json:"line_filters"`   // drop or order the lines of their input
	LineSearchers List   `json:"line_searchers"` // do so by a pattern, which is their first operand
	MktempFolder  string `json:"mktemp_folder"`  // where TMPDIR is not set
}

// Options lists the options of the programs that package shell imitates, by program and meaning.
type Options struct {
	Base64Valued      List `json:"base64_valued"`
	Base64Decode      List `json:"base64_decode"`
	CommandPrefixes   List `json:"command_prefixes"`              // in lower case; a command follows one, with the escapes of socat
	PercentPrefixes   List `json:"command_prefixes_with_percent"` // the same, with the escapes of git
	CopyValued        List `json:"copy_valued"`                   // for each of [Files.Copiers]
	CopyInto          List `json:"copy_into"`
	CopySymbolic      List `json:"copy_symbolic"`
	CopyRelative      List `json:"copy_relative"`
	RescuerValued     List `json:"rescuer_valued"` // of ddrescue
	EnvUnset          List `json:"env_unset"`
	EnvClear          List `json:"env_clear"`
	FilterValued      List `json:"filter_valued"`       // for the line filters and searchers of [Output]
	FilterOtherOutput List `json:"filter_other_output"` // with one, they print something else than their input
	SortSameLines     List `json:"sort_same_lines"`     // the exceptions to that for sort
	Message           List `json:"message"`             // take a message, which must not be mistaken for one of [Reading.RunningOptions]
	MktempValued      List `json:"mktemp_valued"`
	MktempInFolder    List `json:"mktemp_in_folder"`
	MktempInTmpdir    List `json:"mktemp_in_tmpdir"`
	ReadlinkResolve   List `json:"readlink_resolve"`
	SedFlagLetters    List `json:"sed_flag_letters"` // that may stand beside the e flag
	TeeAppend         List `json:"tee_append"`
	XargsInlineInput  List `json:"xargs_inline_input"` // for each wrapper with [TraitFeeds]
	XargsFile         List `json:"xargs_file"`
	XargsBraces       List `json:"xargs_braces"` // make {} the placeholder
	XargsNull         List `json:"xargs_null"`
	XargsDelimiter    List `json:"xargs_delimiter"`
}
