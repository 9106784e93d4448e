package edges

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
)

// OtherDeleters lists the programs besides rm and find that can delete a tree. They are often used outside a project on
// purpose, as rsync --delete is for a backup, so the floor asks in some places where it would refuse rm.
type OtherDeleters struct {
	Rsync        List `json:"rsync"`
	Fd           List `json:"fd"`
	Tar          List `json:"tar"`
	Cmake        List `json:"cmake"`
	Git          List `json:"git"`
	FileDeleters List `json:"file_deleters"` // destroy single files, as a plain rm does
	NPMRunners   List `json:"npm_runners"`   // start a [Deleter] that is from npm
	NPMWrappers  List `json:"npm_wrappers"`

	Options *Lazy[DeleterOptions] `json:"options"`
}

// DeleterOptions lists the options and verbs of the [OtherDeleters], and the functions with which inline code deletes a tree.
type DeleterOptions struct {
	CmakeChdir       List `json:"cmake_chdir"` // runs a command in a folder
	EveryFile        List `json:"every_file"`  // globs that match all that * does, or nearly all
	FdBase           List `json:"fd_base"`
	RsyncRealRun     List `json:"rsync_real_run"`
	CmakeRemove      List `json:"cmake_remove"` // takes the options of rm
	CmakeRemoveTree  List `json:"cmake_remove_tree"`
	FdExec           List `json:"fd_exec"`
	FdPlaceholders   List `json:"fd_placeholders"` // besides {}, stand for a path inside the search path
	FdSearchPath     List `json:"fd_search_path"`
	FdValued         List `json:"fd_valued"`
	FindPickingTests List `json:"find_picking_tests"` // in a script on disk, a find with one of these tests counts as routine cleanup
	GitCleanDryRun   List `json:"git_clean_dry_run"`
	GitCleanForce    List `json:"git_clean_force"`
	GitCleanValued   List `json:"git_clean_valued"`
	NPMRunVerbs      List `json:"npm_run_verbs"`
	RsyncDelete      List `json:"rsync_delete"` // patterns
	RsyncDryRun      List `json:"rsync_dry_run"`
	RsyncValued      List `json:"rsync_valued"`
	TarFolder        List `json:"tar_folder"`
	TarList          List `json:"tar_list"` // names a file that lists what to archive
	TarRemove        List `json:"tar_remove"`
	TarValued        List `json:"tar_valued"`

	LibraryCalls            List `json:"library_calls"`
	LibraryCallsIfRecursive List `json:"library_calls_if_recursive"` // only with the option recursive
}

// A DiskTool is a program that can erase a disk, a partition or a volume.
type DiskTool struct {
	ErasesWith List `json:"erases_with"` // options and verbs; if it has none, it always erases
	Unless     List `json:"unless"`
	AnyTarget  bool `json:"any_target,omitempty"` // its volumes are not named by paths under /dev, so any operand counts as one
}

// Erases reports whether the tool erases what it is given, with these arguments.
func (t *DiskTool) Erases(args []string) bool {
	return (len(t.ErasesWith) == 0 || slices.ContainsFunc(args, t.ErasesWith.Given)) && !slices.ContainsFunc(args, t.Unless.Given)
}

// Given reports whether an argument is one of the verbs in the list, or spells one of its options.
func (l List) Given(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return l.Has(arg) || l.Any(func(entry string) bool { return entry[0] == '-' && getopt.Spells(name, entry) })
}

// MayErase reports whether a program can destroy a tree or a disk, though it has other uses too.
func (e *Edges) MayErase(program string) bool {
	o, in := &e.Delete.Others, &e.Intrinsic
	return e.MayName(program) && (o.Rsync.Has(program) || o.Fd.Has(program) || o.Tar.Has(program) || o.Cmake.Has(program) ||
		in.Mkfs.DiskTools[program] != nil || in.Redirect.Copiers.Has(program) || in.Redirect.Rescuers.Has(program))
}
