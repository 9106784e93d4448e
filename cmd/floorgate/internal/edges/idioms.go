package edges

// Idioms lists the variables, programs and files whose value or effect is known well enough to follow.
type Idioms struct {
	// Plain text is unknown, but cannot leave its folder.
	PlainVariables List            `json:"plain_variables"`
	PlainPrograms  map[string]List `json:"plain_programs"` // with the options under which they still print plain text
	DateFields     List            `json:"date_fields"`    // the letters in a format of date that give plain text
	Shorteners     map[string]List `json:"shorteners"`     // keep a part of their input, under these options with a value
	LetterSets     List            `json:"letter_sets"`    // into which tr may turn plain text

	UserVariables  List `json:"user_variables"`  // hold the user's name
	UserCommands   List `json:"user_commands"`   // print it
	ListingOptions List `json:"listing_options"` // under which ls prints only names
	GitVariables   List `json:"git_variables"`   // point git at another repository
	WorktreeValued List `json:"worktree_valued"` // the options of git worktree add that take a value

	ActivationFiles     List `json:"activation_files"`     // ends of the paths of files that put tools on the search path
	ActivationVariables List `json:"activation_variables"` // what sourcing one changes
}

// Containers describes the command line that starts a new container.
type Containers struct {
	Programs List   `json:"programs"`
	Noun     string `json:"noun"` // may come before the verb
	Verb     string `json:"verb"`
	Switches List   `json:"switches"` // every other option takes a value

	Volume     List `json:"volume"`
	Mount      List `json:"mount"`
	Workdir    List `json:"workdir"`
	Env        List `json:"env"`
	Entrypoint List `json:"entrypoint"`
	ShellText  List `json:"shell_text"` // options whose value a shell in the container runs

	// With one of these the container can reach more than its mounts.
	Opening        List   `json:"opening"`
	OpeningFolders List   `json:"opening_folders"` // a mount that is one, lies in one or holds one
	OpeningSuffix  string `json:"opening_suffix"`  // of a mount that is a socket
}
