package tripwire

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// ephemeralNames are the folders that a tool makes again. A generic name such as build is never one.
const ephemeralNames edges.Words = "node_modules __pycache__"

// maxLookedUp bounds the targets that are looked up on the disk for an exemption.
const maxLookedUp = 1000

// losesNothing reports whether all that a command deletes is ephemeral, temporary or not there.
func (p Plan) losesNothing(c Call, disk enumerate.Filesystem) bool {
	if len(p.Git) > 0 || p.Remote || p.Unlisted || p.Rearranger != "" || len(c.Effects.Unread()) > 0 ||
		slices.ContainsFunc(c.Effects.Deletes, func(d effect.Delete) bool { return d.InCode }) { // code may move files first
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(p.Targets), func(t enumerate.Target) bool {
		target := strings.TrimRight(t.Path, "/")
		return word.Exact(target) && ephemeralNames.Has(path.Base(target)) && !enumerate.IsLink(disk, target)
	})
	if len(rest) == 0 || len(rest) > maxLookedUp {
		return len(rest) == 0
	}
	project, temporary := realPath(disk, c.Dir)+"/", []string{realPath(disk, "/tmp"), realPath(disk, cmp.Or(c.TempDir, "/tmp"))}
	return enumerate.IsEmpty(disk, c.Dir, rest, func(found string) bool {
		if enumerate.IsLink(disk, found) {
			return false
		}
		for dir := found; dir != path.Dir(dir) && !strings.HasPrefix(project, dir+"/"); dir = path.Dir(dir) {
			if ephemeralNames.Has(path.Base(dir)) || hasMktempName(dir) && slices.Contains(temporary, path.Dir(dir)) {
				return true
			}
		}
		return false
	})
}

// hasMktempName reports whether a path ends in a name that mktemp gives when it has no template.
func hasMktempName(p string) bool {
	random, ok := strings.CutPrefix(path.Base(p), "tmp.")
	return ok && (len(random) == 10 || len(random) == 8) && !strings.ContainsFunc(random, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// temporaryNames returns how the names start that the command's own calls of mktemp give.
func (c Call) temporaryNames() (names []string) {
	for _, call := range c.Effects.Calls {
		if call.Name == "mktemp" && len(names) < maxTemporaryNames {
			for _, template := range append(slices.Clip(call.Args), "tmp.") {
				names = append(names, strings.TrimRight(path.Base(template), "X")+word.Fresh)
			}
		}
	}
	return names
}

// maxTemporaryNames bounds the names that each target is compared with.
const maxTemporaryNames = 100

// isMadeByMktemp reports whether a path lies at or below one that mktemp has yet to make. Other marks of fresh text, as
// from date or $$, may name what exists, and have no number after them.
func isMadeByMktemp(p string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, rest, ok := strings.Cut(p, "/"+name)
		return ok && strings.IndexAny(rest, "0123456789") == 0 && word.Known(rest) && !strings.Contains(rest, "..") && !strings.Contains(rest, word.BelowLinks)
	})
}

// rearranger returns a program of the command that can put files into a target in a way that no reader follows.
func (c Call) rearranger() string {
	const programs edges.Words = "rename mmv mount sshfs bindfs mklink ren rni rename-item"
	for _, call := range c.calls() {
		if programs.Has(rawtext.Program(call.Name)) || slices.ContainsFunc(call.Args, func(arg string) bool {
			return edges.Words("--remove-source-files /move /mov junction symboliclink").Has(strings.ToLower(arg))
		}) {
			return call.Name
		}
	}
	return ""
}

// calls returns every command that a call runs, in any language.
func (c Call) calls() []effect.Call { return slices.Concat(c.Effects.Cmdlets, c.Effects.Calls) }

// onlyFollowsProtocol reports whether a command does nothing but give its text to the verbs that the
// protocol itself needs. They must not trip the wire.
func (c Call) onlyFollowsProtocol() bool {
	const companions edges.Words = "cd set-location head tail cat echo printf select-object out-string"
	found := false
	for _, call := range c.calls() {
		if name := rawtext.Program(call.Name); name == "floorgate" && len(call.Args) > 0 && edges.Words("enumerate ledger explain").Has(call.Args[0]) {
			found = true
		} else if !companions.Has(name) {
			return false
		}
	}
	return found && !slices.ContainsFunc(c.Effects.LostTrack, func(l effect.LostTrack) bool { return !l.Superseded })
}
