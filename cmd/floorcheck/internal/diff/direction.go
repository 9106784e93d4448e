package diff

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// These lists name edges by their keys, with * for any one key. An edge that is in neither has no known direction.
var (
	// With more of these, more is stopped. The first three are how any gate lists its patterns.
	stopping = strings.Fields(`
		rm_recursive_force
		intrinsic_unconditional
		intrinsic_unconditional.*
		intrinsic_unconditional.*.programs
		intrinsic_unconditional.chmod_777_root.recursive_options
		intrinsic_unconditional.dd_rawdisk.disks
		intrinsic_unconditional.mkfs.verbs.*
		intrinsic_unconditional.mkfs.volume_paths
		intrinsic_unconditional.mkfs.windows.cmdlets
		intrinsic_unconditional.mkfs.windows.commands
		rm_recursive_force.deleters
		rm_recursive_force.deleters.programs
		rm_recursive_force.deleters.recursive_options
		rm_recursive_force.find.delete_actions
		rm_recursive_force.find.programs
		rm_recursive_force.places.homes
		rm_recursive_force.places.in_home.standard_folders
		rm_recursive_force.places.system_folders
		rm_recursive_force.places.system_trees
		rm_recursive_force.places.volumes
		rm_recursive_force.windows.cmdlets
		rm_recursive_force.windows.commands
		rm_recursive_force.windows.mirrors.*
		rm_recursive_force.windows.places.homes
		rm_recursive_force.windows.places.system_folders
		rm_recursive_force.windows.places.system_trees`)

	// With more of these, more is let through. A candidate past either limit is refused unread, so a higher limit is one of them.
	freeing = strings.Fields(`
		max_command_bytes
		reparse_depth
		intrinsic_unconditional.mkfs.image_suffixes
		rm_recursive_force.places.in_home.caches
		rm_recursive_force.places.in_home.rebuilt_folders
		rm_recursive_force.reading.data_programs
		rm_recursive_force.reading.data_programs_in_arguments
		rm_recursive_force.reading.data_verbs.*
		rm_recursive_force.windows.own_verbs
		rm_recursive_force.windows.places.temporary
		rm_recursive_force.windows.reading.cmd.data_commands
		rm_recursive_force.windows.reading.data_aliases
		rm_recursive_force.windows.reading.data_verbs
		rm_recursive_force.windows.reading.dry_run_parameters`)
)

func listed(names, path []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.EqualFunc(strings.Split(name, "."), path, func(want, key string) bool { return want == "*" || want == key })
	})
}

func (c change) direction(old, new *verify.Edges) direction {
	if strings.HasPrefix(c.path[0], "safe_root_") {
		return c.directionOfRoot(old, new)
	}
	more, less := tightens, loosens
	switch {
	case listed(freeing, c.path):
		more, less = loosens, tightens
	case !listed(stopping, c.path):
		return unknown
	}
	switch {
	case c.action == added:
		return more
	case c.action == removed:
		return less
	case c.action == changed && len(c.path) == 1 && number(c.new) > number(c.old):
		return more
	case c.action == changed && len(c.path) == 1 && number(c.new) < number(c.old):
		return less
	}
	return unknown
}

// number returns 0 for what is no whole number.
func number(value any) int64 {
	text, _ := value.(json.Number)
	n, _ := text.Int64()
	return n
}

// directionOfRoot knows that a root inside another gate's prefix was safe there too.
func (c change) directionOfRoot(old, new *verify.Edges) direction {
	switch {
	case c.action == added && !inside(c.new, old.SafeRootPrefixes):
		return loosens
	case c.action == removed && !inside(c.old, new.SafeRootPrefixes):
		return tightens
	}
	return stays
}

// inside goes by whole folders, so /tmp/ holds neither /tmp nor /tmpfs, and not /tmp/../etc.
func inside(root any, prefixes []string) bool {
	path, _ := root.(string)
	return !strings.Contains(path, "..") && slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, ok := strings.CutPrefix(path, strings.TrimSuffix(prefix, "/")+"/")
		return ok && strings.Trim(rest, "/.") != ""
	})
}
