package tripwire

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// ephemeralNames are the folders that a tool makes again. A generic name such as build is never one.
const ephemeralNames edges.Words = "node_modules __pycache__"

// ephemeral reports whether a command is one simple statement that deletes one such folder.
func (p Plan) ephemeral(command string, disk enumerate.Filesystem) bool {
	statement := strings.ReplaceAll(strings.TrimRight(WithoutToken(command), blanks+";"), "2>&1", "")
	if p.What != recursiveDelete || len(p.Targets) != 1 || len(p.Git) > 0 || p.Remote || strings.ContainsAny(statement, ";&|\r\n`(") {
		return false
	}
	target := strings.TrimRight(p.Targets[0].Path, "/")
	return word.Exact(target) && ephemeralNames.Has(path.Base(target)) && !enumerate.IsLink(disk, target)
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
