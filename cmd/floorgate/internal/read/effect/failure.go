package effect

// Astray says that some of a site's directories are reached only if an earlier step fails. In "cd build; make", make
// runs in the old directory if the cd fails.
type Astray struct {
	Intended []string // the directories that are reached if every step succeeds
	Step     string   // the command that may fail, such as "cd src", or empty if there are several
}

// Folder says what a cd would find at a path.
type Folder uint8

// What a cd can find.
const (
	NothingYet Folder = iota + 1
	OpenFolder
	NoFolder // a file, a folder that the user may not enter, or something unknown
)
