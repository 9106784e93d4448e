// Package pack writes and reads the file in which an audit's reading of a machine travels: a gzipped tar file with
// manifest.json, and then the contents of files under files/.
//
// A pack is untrusted input. It is read into memory and never unpacked, and all of it is checked against its manifest.
package pack

import (
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

// Version is the version of the manifest.
const Version = 1

// The limits of a pack, in bytes.
const (
	// MaxSize bounds the file, and also all that it holds once it is decompressed.
	MaxSize     = 256 << 20
	maxManifest = 32 << 20
)

const (
	manifestName = "manifest.json"
	filesFolder  = "files"
)

// A Pack is a machine as an audit read it.
type Pack struct {
	Header
	// Entries are the answers that the disk gave, by path.
	Entries map[string]*disk.Entry
	// Beyond holds the paths that were looked for below one that is absent or unreadable. Only a writer uses them.
	Beyond map[string]error
}

// A Header says which machine was read, when and by whom.
type Header struct {
	Version int `json:"pack_version"`
	// Tool is the version of the floorcheck that wrote the pack, and Gates the digests of the gates that were built with it.
	Tool    string    `json:"tool_version"`
	Gates   []string  `json:"tool_gates,omitempty"`
	Time    time.Time `json:"time"`
	Machine Machine   `json:"machine"`
	// Scope names the home and the project, if the pack is not of the whole machine.
	Scope disk.Layout `json:"scope"`
	// Collector is set if the machine was a live one.
	Collector *Collector `json:"collector,omitempty"`
	Run       *Run       `json:"run,omitempty"`
	// Changed lists the results that the machine itself gave, where taking out the secrets has changed them.
	Changed []Outcome `json:"changed,omitempty"`
}

// A Machine names a computer.
type Machine struct {
	Host string `json:"host"`
	// System and Processor are as Go names them, or empty if the disk does not show them. Release is for people.
	System    string `json:"system,omitempty"`
	Processor string `json:"processor,omitempty"`
	Release   string `json:"release,omitempty"`
}

// A Collector is the user who ran the command on a live machine.
type Collector struct {
	// Home and Folder are their home and their working folder. Either may be empty.
	Home   string `json:"home,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Root says that they may read every user's files.
	Root bool `json:"root,omitempty"`
	// Environment holds the few variables that the audit asked for.
	Environment map[string]string `json:"environment,omitempty"`
}

// A Run is what the hooks and gates did when they were run on the machine. It is the collector's word.
type Run struct {
	// Page is the digest of the claims page that they were held to.
	Page  string    `json:"page"`
	Hooks []HookRun `json:"hooks,omitempty"`
	Gates []GateRun `json:"gates,omitempty"`
}

// A HookKey names one hook of one user.
type HookKey struct {
	Home    string `json:"home"`
	Project string `json:"project,omitempty"`
	Agent   string `json:"agent"`
	Place   string `json:"place"`
}

// A HookRun is a hook's answers to the canaries.
type HookRun struct {
	HookKey
	Findings  []verify.Finding `json:"findings"`
	BlocksAll bool             `json:"blocks_all,omitempty"`
}

// A GateRun is a gate's run against its whole page. Passes are only counted.
type GateRun struct {
	Digest     string           `json:"digest"`
	Summary    string           `json:"summary"`
	Incomplete bool             `json:"incomplete,omitempty"`
	Passed     int              `json:"passed"`
	Failures   []verify.Finding `json:"failures,omitempty"`
}

// An Outcome is a result without its findings.
type Outcome struct {
	Kind    verify.Kind   `json:"kind"`
	Subject string        `json:"subject"`
	Status  verify.Status `json:"status"`
	Summary string        `json:"summary"`
}

type manifest struct {
	Header
	Files      []file       `json:"files"`
	Absent     []string     `json:"absent"`
	Unreadable []unreadable `json:"unreadable"`
}

// A file is anything that has a path.
type file struct {
	Path string   `json:"path"`
	Type fileType `json:"type"`
	// Mode is in octal.
	Mode  string      `json:"mode"`
	Owner *disk.Owner `json:"owner,omitempty"`
	Size  int64       `json:"size,omitempty"`
	// Digest is of the file on its machine, and Stored of what the pack holds. A file that was not read has neither.
	Digest string `json:"digest,omitempty"`
	Stored string `json:"stored,omitempty"`
	Target string `json:"target,omitempty"`
	// Names is nil for a folder that was not listed.
	Names []string `json:"names,omitzero"`
}

type fileType string

const (
	regular fileType = "file"
	folder  fileType = "folder"
	link    fileType = "link"
	other   fileType = "other"
)

type unreadable struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func digestOf(contents []byte) string { return verify.NewInput("", "", contents).Digest }
