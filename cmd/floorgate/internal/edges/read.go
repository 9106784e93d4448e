package edges

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"strconv"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/rawjson"
)

//go:embed edges.json
var document string

// Load returns the embedded edges.
func Load() *Edges { return Parse(document) }

// Fingerprint returns the digest of the embedded edges.
func Fingerprint() string { return FingerprintOf(document) }

// FingerprintOf returns the digest of an edges document in canonical form. The document holds only plain
// ASCII and small integers, which that form leaves as they are.
func FingerprintOf(text string) string {
	sum := sha256.Sum256(rawjson.Trusted(text).AppendSorted(make([]byte, 0, len(text))))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Parse reads a valid edges document. It names each field where reflection would be slow, and a test
// holds the result equal to what encoding/json makes of the struct tags.
func Parse(text string) *Edges {
	var e Edges
	d, in := &e.Delete, &e.Intrinsic
	p, w, r := &d.Places, &d.Windows, &d.Reading
	read(text, make(rawjson.Object, 0, 64), object{
		"rm_recursive_force", object{
			"programs", &d.Programs, "finders", &d.Finders,
			"places", object{
				"system_trees", &p.SystemTrees, "system_folders", &p.SystemFolders, "homes", &p.Homes, "volumes", &p.Volumes,
				"caseless", &p.Caseless, "data_volume", &p.DataVolume, "aliases", &p.Aliases,
			},
			"windows", object{
				"powershells", &w.PowerShells, "cmdlets", &w.Cmdlets, "commands", &w.Commands, "mirrors", &w.Mirrors,
				"system_trees", &w.SystemTrees, "system_folders", &w.SystemFolders, "homes", &w.Homes, "temporary", &w.Temporary,
			},
			"reading", object{
				"shells", &r.Shells, "wrappers", &r.wrappers, "remotes", &r.Remotes, "interpreters", &r.Interpreters,
				"shell_calls", &r.ShellCalls, "data_programs", &r.DataPrograms, "data_verbs", &r.DataVerbs,
				"running_options", &r.RunningOptions, "file_runners", &r.FileRunners,
			},
		},
		"intrinsic_unconditional", object{
			"dd_rawdisk", object{"programs", &in.DD.Programs, "operands", &in.DD.Operands, "disks", &in.DD.Disks},
			"mkfs", object{
				"programs", &in.Mkfs.Programs, "verbs", &in.Mkfs.Verbs,
				"windows", object{"cmdlets", &in.Mkfs.Windows.Cmdlets, "commands", &in.Mkfs.Windows.Commands},
			},
			"fork_bomb", object{"literal", &in.ForkBomb.Literal},
			"rawdisk_redirect", object{"programs", &in.Redirect.Programs},
			"chmod_777_root", object{"programs", &in.Chmod.Programs},
		},
		"safe_root_prefixes", &e.SafeRootPrefixes, "safe_root_exact", &e.SafeRootExact,
		"max_command_bytes", &e.MaxCommandBytes, "reparse_depth", &e.ReparseDepth,
	})
	e.noteInitials()
	return &e
}

// Wrapper looks a program up. Most commands name no wrapper, so an entry is decoded only when it is asked for.
func (r *Reading) Wrapper(name string) (Wrapper, bool) {
	if v := r.wrappers.entries.Get(name); v.Exists() {
		return readWrapper(v), true
	}
	return Wrapper{}, false
}

func readWrapper(v rawjson.Value) (w Wrapper) {
	read(v.Raw(), nil, object{
		"valued", &w.Valued, "chdir", &w.Chdir, "script", &w.Script, "replace", &w.Replace, "query", &w.Query,
		"login", &w.Login, "operands", &w.Operands, "traits", &w.Traits,
	})
	return w
}

// An object says where the members of one go, in pairs of a key and a pointer or another object.
type object []any

// A decoder fills in values in one pass.
type decoder struct {
	*rawjson.Cursor
	entries rawjson.Object // of all tables, since each allocation costs a fresh process a page or two
}

func read(text string, entries rawjson.Object, into object) {
	d := decoder{rawjson.Trusted(text).Cursor(), entries}
	d.object(into)
}

func (d *decoder) object(o object) {
	for key := range d.Keys() {
		var into any
		for i := 0; i < len(o) && into == nil; i += 2 {
			if o[i].(string) == key {
				into = o[i+1]
			}
		}
		d.value(into)
	}
}

func (d *decoder) value(into any) {
	switch into := into.(type) {
	case object:
		d.object(into)
	case *Table:
		from := len(d.entries)
		d.entries = d.AppendMembers(d.entries)
		into.entries = d.entries[from:]
	case *Words:
		*into = Words(d.Next().Text())
	case *string:
		*into = d.Next().Text()
	case *int:
		*into, _ = strconv.Atoi(d.Next().Raw())
	case *[]string:
		*into = d.Next().Texts()
	case *map[string][]string:
		*into = map[string][]string{}
		for key := range d.Keys() {
			(*into)[key] = d.Next().Texts()
		}
	default:
		d.Next()
	}
}
