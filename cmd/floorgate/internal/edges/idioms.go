package edges

// Idioms lists the variables, programs and files whose value or effect is known well enough to follow.
type Idioms struct {
	// "Plain" text, such as the value of $RANDOM, is unknown, but cannot make a path lead out of its folder.
	PlainVariables List            `json:"plain_variables"`
	PlainPrograms  map[string]List `json:"plain_programs"` // with the options under which they still print plain text
	DateFields     List            `json:"date_fields"`    // the letters in a format of date that give plain text
	Shorteners     map[string]List `json:"shorteners"`     // print a part of their input when given one of these options, as cut -c does
	LetterSets     List            `json:"letter_sets"`    // plain text stays plain when tr translates it into one of these

	UserVariables  List `json:"user_variables"`  // hold the user's name
	UserCommands   List `json:"user_commands"`   // print it
	ListingOptions List `json:"listing_options"` // under which ls prints only names
	GitVariables   List `json:"git_variables"`   // point git at another repository
	WorktreeValued List `json:"worktree_valued"` // the options of git worktree add that take a value

	ActivationFiles     List `json:"activation_files"`     // path endings, such as bin/activate, of files that are sourced to put tools on PATH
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
	OpeningFolders List   `json:"opening_folders"` // so it can with a mount that is, lies in or contains one of these folders
	OpeningSuffix  string `json:"opening_suffix"`  // or with a mount whose name ends in this, which marks a socket
}
