package edges

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"maps"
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
	var deletes, intrinsic rawjson.Value
	read(rawjson.Trusted(text), "rm_recursive_force", &deletes, "intrinsic_unconditional", &intrinsic,
		"safe_root_prefixes", &e.SafeRootPrefixes, "safe_root_exact", &e.SafeRootExact,
		"max_command_bytes", &e.MaxCommandBytes, "reparse_depth", &e.ReparseDepth)
	e.Delete.read(deletes)
	e.Intrinsic.read(intrinsic)
	in, w := &e.Intrinsic, &e.Delete.Windows
	for _, table := range []Words{e.Delete.Programs, e.Delete.Finders, in.DD.Programs, in.Mkfs.Programs, in.Redirect.Programs, in.Chmod.Programs,
		w.PowerShells, w.Cmdlets, w.Commands, in.Mkfs.Windows.Cmdlets, in.Mkfs.Windows.Commands} {
		for name := range table.All() {
			e.addInitials(name)
		}
	}
	for name := range in.Mkfs.Verbs {
		e.addInitials(name)
	}
	for name := range w.Mirrors {
		e.addInitials(name)
	}
	return &e
}

func (d *Delete) read(v rawjson.Value) {
	var places, windows, reading, wrappers rawjson.Value
	p, w, r := &d.Places, &d.Windows, &d.Reading
	read(v, "programs", &d.Programs, "finders", &d.Finders, "places", &places, "windows", &windows, "reading", &reading)
	read(places, "system_trees", &p.SystemTrees, "system_folders", &p.SystemFolders, "homes", &p.Homes, "volumes", &p.Volumes,
		"caseless", &p.Caseless, "data_volume", &p.DataVolume, "aliases", &p.Aliases)
	read(windows, "powershells", &w.PowerShells, "cmdlets", &w.Cmdlets, "commands", &w.Commands, "mirrors", &w.Mirrors,
		"system_trees", &w.SystemTrees, "system_folders", &w.SystemFolders, "homes", &w.Homes, "temporary", &w.Temporary)
	read(reading, "shells", &r.Shells, "wrappers", &wrappers, "remotes", &r.Remotes, "interpreters", &r.Interpreters,
		"shell_calls", &r.ShellCalls, "data_programs", &r.DataPrograms, "data_verbs", &r.DataVerbs,
		"running_options", &r.RunningOptions, "file_runners", &r.FileRunners)
	r.wrappers = make(map[string]rawjson.Value, 48)
	maps.Insert(r.wrappers, wrappers.Members())
}

// Wrapper looks a program up. Most commands name no wrapper, so an entry is decoded only when it is asked for.
func (r *Reading) Wrapper(name string) (Wrapper, bool) {
	if v, ok := r.wrappers[name]; ok {
		return readWrapper(v), true
	}
	return Wrapper{}, false
}

func readWrapper(v rawjson.Value) (w Wrapper) {
	read(v, "valued", &w.Valued, "chdir", &w.Chdir, "script", &w.Script, "replace", &w.Replace, "query", &w.Query,
		"login", &w.Login, "operands", &w.Operands, "traits", &w.Traits)
	return w
}

func (in *Intrinsic) read(v rawjson.Value) {
	var dd, mkfs, windows, forkBomb, redirect, chmod rawjson.Value
	read(v, "dd_rawdisk", &dd, "mkfs", &mkfs, "fork_bomb", &forkBomb, "rawdisk_redirect", &redirect, "chmod_777_root", &chmod)
	read(dd, "programs", &in.DD.Programs, "operands", &in.DD.Operands, "disks", &in.DD.Disks)
	read(mkfs, "programs", &in.Mkfs.Programs, "verbs", &in.Mkfs.Verbs, "windows", &windows)
	read(windows, "cmdlets", &in.Mkfs.Windows.Cmdlets, "commands", &in.Mkfs.Windows.Commands)
	read(forkBomb, "literal", &in.ForkBomb.Literal)
	read(redirect, "programs", &in.Redirect.Programs)
	read(chmod, "programs", &in.Chmod.Programs)
}

// read stores the members of an object. After it come pairs of a key and a pointer.
func read(object rawjson.Value, pairs ...any) {
	for key, v := range object.Members() {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i].(string) == key {
				store(v, pairs[i+1])
				break
			}
		}
	}
}

func store(v rawjson.Value, into any) {
	switch into := into.(type) {
	case *rawjson.Value:
		*into = v
	case *string:
		*into = v.Text()
	case *Words:
		*into = Words(v.Text())
	case *int:
		*into, _ = strconv.Atoi(v.Raw())
	case *[]string:
		*into = v.Texts()
	case *map[string]string:
		*into = table(v, rawjson.Value.Text)
	case *map[string]Words:
		*into = table(v, func(v rawjson.Value) Words { return Words(v.Text()) })
	case *map[string][]string:
		*into = table(v, rawjson.Value.Texts)
	}
}

func table[T any](object rawjson.Value, convert func(rawjson.Value) T) map[string]T {
	m := map[string]T{}
	for key, v := range object.Members() {
		m[key] = convert(v)
	}
	return m
}
