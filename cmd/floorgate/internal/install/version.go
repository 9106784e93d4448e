package install

import (
	"maps"
	"reflect"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Some agents ignore a file of hooks that has no "version". An install adds one. An uninstall takes it out again
// only if the backup shows that the user has changed nothing since, because their later hooks would stop with it.

func (e *editor) addVersion() {
	if _, ok := e.Member(e.Root(), "version"); e.agent.Layout.Flat && !ok {
		e.Append(e.Root(), "version", 1)
		if e.existed {
			e.notes = append(e.notes, `Added "version": 1, without which `+e.agent.Title+" ignores the file. Any other hook in it now runs too.")
		}
	}
}

// unversionedBackup returns the contents of the backup if an install has added the version since.
func (e *editor) unversionedBackup() (contents map[string]any, ok bool) {
	text, err := smallfile.Read(e.backup, maxSettingsBytes)
	if err != nil || !e.agent.Layout.Flat {
		return nil, false
	}
	doc, err := jsonfile.Parse(orEmptyObject(text), e.agent.Layout.Syntax)
	if err != nil {
		return nil, false
	}
	contents, _ = doc.Value(doc.Root()).(map[string]any)
	return contents, contents["version"] == nil
}

// differsOnlyByInstall reports whether the file is the backup, plus a version and the gate.
func (e *editor) differsOnlyByInstall(backup map[string]any) bool {
	rest, _ := e.withoutTheGate(e.agent.Layout.Syntax)
	now, _ := rest.Value(rest.Root()).(map[string]any)
	return reflect.DeepEqual(usersOwn(now), usersOwn(backup))
}

// usersOwn leaves out the version, and the lists of hooks that are empty.
func usersOwn(file map[string]any) map[string]any {
	file = maps.Clone(file)
	hooks, _ := file["hooks"].(map[string]any)
	kept := map[string]any{}
	for event, list := range hooks {
		if entries, isList := list.([]any); !isList || len(entries) > 0 {
			kept[event] = list
		}
	}
	file["version"], file["hooks"] = nil, kept
	return file
}

// removeVersion is for a file that no longer holds the gate.
func (e *editor) removeVersion() {
	backup, added := e.unversionedBackup()
	version, present := e.Member(e.Root(), "version")
	switch {
	case !added || !present:
	case !e.differsOnlyByInstall(backup):
		e.notes = append(e.notes, `The "version" that install added stays, since the file has changed and `+e.agent.Title+" needs it for other hooks.")
	default:
		e.Remove(e.Root(), version)
		if hooks, ok := e.Member(e.Root(), "hooks"); ok && backup["hooks"] == nil && len(e.Items(hooks)) == 0 {
			e.Remove(e.Root(), hooks)
		}
		e.notes = append(e.notes, `Removed the "version" that install added.`)
	}
}
