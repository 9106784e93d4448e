// Package edges holds the tables and bounds that decide the floor's verdicts. The floor is the set of rules that no
// configuration changes, and these values mark where it begins and ends.
//
// Two JSON files are embedded byte for byte, so that a checker can find them in the binary without running it. The
// types here explain the keys of edges.json, whose SHA-256 digest is published as the fingerprint. The fingerprint does
// not cover vocabulary.json.
package edges

// Edges is the content of edges.json.
type Edges struct {
	Delete    Delete    `json:"rm_recursive_force"`
	Intrinsic Intrinsic `json:"intrinsic_unconditional"`
	// A "safe root" is a temporary folder such as /tmp.
	SafeRootPrefixes []string `json:"safe_root_prefixes"`
	SafeRootExact    []string `json:"safe_root_exact"`
	// A longer command is not parsed, and shells nested deeper than ReparseDepth are not followed.
	MaxCommandBytes int `json:"max_command_bytes"`
	ReparseDepth    int `json:"reparse_depth"`

	initials [32]uint32 // see [Edges.MayName]
}

// Delete describes a recursive delete and the places that it may not reach.
type Delete struct {
	Deleters []Deleter     `json:"deleters"`
	Find     Find          `json:"find"`
	Others   OtherDeleters `json:"other_deleters"`
	Places   Places        `json:"places"`
	Reading  Reading       `json:"reading"`
	Windows  Windows       `json:"windows"`
}

// A Deleter is a program that deletes its operands.
type Deleter struct {
	Programs         List `json:"programs"`
	RecursiveOptions List `json:"recursive_options"` // if it has none, it always deletes recursively
	OptionLetters    List `json:"option_letters"`    // set for rm only: a program of unknown name that is given another letter is not rm
	DryRunOptions    List `json:"dry_run_options"`
	// FromNPM marks a tool from npm, such as rimraf. It expands globs itself, and is judged like the [OtherDeleters].
	FromNPM bool `json:"from_npm,omitempty"`
}

// Deleter returns the entry for a program, or nil.
func (d *Delete) Deleter(program string) *Deleter {
	for i := range d.Deleters {
		if d.Deleters[i].Programs.Has(program) {
			return &d.Deleters[i]
		}
	}
	return nil
}

// Find describes the command line of find.
type Find struct {
	Programs             List `json:"programs"`
	DeleteActions        List `json:"delete_actions"`
	ExecActions          List `json:"exec_actions"`
	ExecInFolderActions  List `json:"exec_in_folder_actions"` // those of ExecActions that run in the folder of the match
	PrintActions         List `json:"print_actions"`          // print the matches
	ReportActions        List `json:"report_actions"`         // print other text
	ValuedTests          List `json:"valued_tests"`           // take a value, which must not be mistaken for an action
	FollowTests          List `json:"follow_tests"`           // follow every link
	DepthTests           List `json:"depth_tests"`            // with the value 0, only the start path can match
	StartFileTests       List `json:"start_file_tests"`       // take start paths from a file
	LeadingValuedOptions List `json:"leading_valued_options"` // come before the start paths
	LeadingLetters       List `json:"leading_letters"`        // the letters of the options without a value that come before the start paths
}

// Places names the locations that are protected even where a project would include them.
type Places struct {
	SystemTrees    List              `json:"system_trees"`   // protected, with everything inside them
	SystemFolders  List              `json:"system_folders"` // protected themselves, but a project may lie inside one
	Homes          List              `json:"homes"`          // patterns
	Volumes        List              `json:"volumes"`        // patterns
	Caseless       List              `json:"caseless"`       // taken to ignore case where they do not exist
	DataVolume     string            `json:"data_volume"`    // the second path that macOS has for /
	Aliases        map[string]string `json:"aliases"`
	ProcessLinks   List              `json:"process_links"` // under /proc, where they differ from one process to the next
	InHome         *Lazy[InHome]     `json:"in_home"`
	WorkTreeMarker string            `json:"work_tree_marker"`
	Limits         struct {          // a path that exceeds a limit counts as unresolved
		Links     int `json:"links"` // in one path, as in the kernel
		PathBytes int `json:"path_bytes"`
	} `json:"limits"`
	Budgets struct { // in steps of about a quarter of a microsecond, for one tool call
		Steps                  int `json:"steps"`                      // for reading the command and the disk together
		StepsAfterAnyReading   int `json:"steps_after_any_reading"`    // always left for the disk, however much reading the command took
		StepsKeptForPlainPaths int `json:"steps_kept_for_plain_paths"` // a reserve that listing folders for a glob or a search may not use
	} `json:"budgets"`
}

// InHome names folders by their paths from a home.
type InHome struct {
	StandardFolders List `json:"standard_folders"` // patterns; a project in Documents itself, say, is treated like one in the home itself
	Caches          List `json:"caches"`           // what lies inside one is disposable
	RebuiltFolders  List `json:"rebuilt_folders"`  // disposable themselves, since their tools rebuild them unasked
}

// Intrinsic describes the five shapes other than the recursive delete. Where the project lies plays no part in them.
type Intrinsic struct {
	DD struct {
		Programs List `json:"programs"`
		Operands List `json:"operands"`
		Disks    List `json:"disks"` // patterns under /dev, for redirects too
	} `json:"dd_rawdisk"`
	Mkfs     Mkfs `json:"mkfs"`
	ForkBomb struct {
		Literal string `json:"literal"` // without spaces
	} `json:"fork_bomb"`
	Redirect struct {
		Programs List `json:"programs"` // write to every operand
		Copiers  List `json:"copiers"`  // write to the last operand, as cp does
		Rescuers List `json:"rescuers"` // write to the second operand, as ddrescue does
	} `json:"rawdisk_redirect"`
	Chmod struct {
		Programs         List `json:"programs"`
		RecursiveOptions List `json:"recursive_options"`
	} `json:"chmod_777_root"`
}

// Mkfs describes the commands that make a filesystem or erase a volume.
type Mkfs struct {
	Programs List `json:"programs"` // patterns
	// Where one of Programs is only an argument of another program, it counts only if a volume or an image is named
	// too.
	VolumePaths   List `json:"volume_paths"`
	ImageSuffixes List `json:"image_suffixes"`

	DiskTools map[string]*Lazy[DiskTool] `json:"disk_tools"`

	Verbs              map[string]List `json:"verbs"` // patterns in lower case, by program
	WordsBeforeVerb    List            `json:"words_before_verb"`
	MaxWordsBeforeVerb int             `json:"max_words_before_verb"`
	Windows            struct {
		Cmdlets         List `json:"cmdlets"`
		Commands        List `json:"commands"`           // count only when they are given a drive letter
		MaxWordsToDrive int  `json:"max_words_to_drive"` // in text that is not parsed
	} `json:"windows"`
}
