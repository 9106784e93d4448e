// Package files knows which files common programs write, delete and move. The layers above the floor need that. The
// floor does not, so these tables lie outside the edges.
package files

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
)

// A reader adds the effects of calls to a list.
type reader struct {
	*effect.Effects
	home       string
	machine    winpath.Machine
	madeFolder bool // an earlier call was mkdir
}

// Changed returns what the calls do to files. It leaves out those that are not sure to run on this machine.
func Changed(calls []effect.Call, home string, machine winpath.Machine) *effect.Effects {
	r := reader{Effects: &effect.Effects{}, home: home, machine: machine}
	for _, c := range calls {
		if c.Runs == effect.Here {
			c.Name = strings.TrimSuffix(c.Name, ".exe")
			r.call(c)
		}
	}
	return r.Effects
}

// Written returns the effects of an agent's file tool. Some tools expand a tilde, so both spellings count.
func Written(site effect.Site, paths []string, home string, machine winpath.Machine) *effect.Effects {
	r := reader{Effects: &effect.Effects{}, home: home, machine: machine}
	for _, p := range paths {
		r.write(site, p, r.fromWindows(p))
	}
	return r.Effects
}

func (r *reader) write(site effect.Site, files ...string) {
	r.Writes = slices.Grow(r.Writes, len(files))
	for _, file := range files {
		r.Writes = append(r.Writes, effect.Write{Site: site, Target: file})
	}
}

func (r *reader) delete(site effect.Site, extent effect.Extent, files ...string) {
	r.Deletes = slices.Grow(r.Deletes, len(files))
	for _, file := range files {
		r.Deletes = append(r.Deletes, effect.Delete{Site: site, Target: file, Extent: extent})
	}
}

// putAway records files that go to the trash, or that stay in git's history.
func (r *reader) putAway(site effect.Site, files []string) {
	r.addMove(effect.Move{Site: site, Kind: effect.Rename, Sources: files, Placement: effect.Away, Trees: true})
}

// gnuNames are the writers that macOS installs with a g before their names.
const gnuNames edges.Words = "gcp gmv gln grm gsed gtee gdd ginstall gtruncate gchmod gchown gpatch"

// call reads the files that a program is told to change.
func (r *reader) call(c effect.Call) {
	if gnuNames.Has(c.Name) {
		c.Name = c.Name[1:]
	}
	split := func(valued ...string) ([]getopt.Option, []string) {
		return getopt.Spec{Valued: valued, Permute: true}.Split(c.Args)
	}
	switch c.Name {
	case "tee", "sponge", "truncate", "shred", "ed", "ex":
		_, files := split() // the value of an option is taken for a file, which does no harm
		r.write(c.Site, files...)
	case "mkdir":
		r.madeFolder = true
	case "chmod", "chown", "chgrp":
		options, files := split()
		for _, file := range files {
			r.Writes = append(r.Writes, effect.Write{Site: c.Site, Target: file, ModeOnly: true, Tree: getopt.Has(options, "-R", "--recursive")})
		}
	case "rm", "unlink":
		_, files := split()
		r.delete(c.Site, effect.OneEntry, files...)
	case "trash", "trash-put":
		_, files := split()
		r.putAway(c.Site, files)
	case "cp", "mv", "ln", "install", "rsync", "ditto":
		r.move(c)
	case "sed", "perl", "ruby":
		r.write(c.Site, editedInPlace(c)...)
	case "dd":
		for _, arg := range c.Args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				r.write(c.Site, file, expandTilde(file, r.home))
			}
		}
	case "curl", "sort":
		options, _ := split("-o", "-H", "-d", "-X", "-u", "-A", "-k", "-t", "--output")
		r.write(c.Site, values(options, "-o", "--output")...)
	case "openssl":
		if at := slices.Index(c.Args, "-out"); at >= 0 && at+1 < len(c.Args) {
			r.write(c.Site, c.Args[at+1])
		}
	case "wget":
		options, _ := split("-O", "-P", "--output-document", "--directory-prefix")
		r.write(c.Site, values(options, "-O", "-P", "--output-document", "--directory-prefix")...)
	case "patch":
		options, files := split("-p", "-i", "-o", "-d", "--input", "--output", "--directory")
		if !getopt.Has(options, "--dry-run") {
			r.write(c.Site, slices.Concat(files[:min(1, len(files))], values(options, "-o", "--output"), patched(c.Input))...)
		}
	case "apply_patch", "applypatch":
		r.write(c.Site, harness.PatchPaths(strings.Join(slices.Concat(c.Args, c.Input), "\n"))...)
	case "git":
		r.git(c)
	default:
		r.cmdlet(c)
	}
}

func (r *reader) git(c effect.Call) {
	git, _ := gitcall.Read(c)
	if git.Verb != "apply" && git.Verb != "rm" && git.Verb != "mv" {
		return
	}
	options, files := getopt.Spec{Permute: true}.Split(git.Args)
	switch {
	case getopt.Has(options, "--cached", "--check", "--stat", "--dry-run", "-n"):
	case git.Verb == "apply":
		r.write(git.Site, patched(c.Input)...)
	case git.Verb == "rm":
		r.putAway(git.Site, files)
	default:
		r.move(effect.Call{Site: git.Site, Name: "mv", Args: git.Args})
	}
}

func values(options []getopt.Option, names ...string) []string {
	var found []string
	for _, o := range options {
		if o.Is(names...) {
			found = append(found, o.Value)
		}
	}
	return found
}

func expandTilde(file, home string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return home + "/" + rest
	}
	return file
}

// patched returns the files that unified diffs name, with and without their first component.
func patched(diffs []string) []string {
	var files []string
	for line := range strings.Lines(strings.Join(diffs, "\n")) {
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") {
			name := line[4 : 4+strings.IndexAny(line[4:]+"\n", "\t\r\n")]
			if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
				name = name[2:]
			}
			files = append(files, name)
		}
	}
	return files
}

// editedInPlace returns the files of sed -i and its kind.
func editedInPlace(c effect.Call) []string {
	options, operands := getopt.Spec{Valued: []string{"-e", "-f", "-M", "--expression", "--file"}, Permute: true}.Split(c.Args)
	if !getopt.Has(options, "-i", "--in-place") && (c.Name != "sed" || !getopt.Has(options, "-I")) {
		return nil
	}
	operands = slices.DeleteFunc(slices.Clone(operands), func(o string) bool { return o == "" }) // BSD's -i ''
	if len(operands) > 1 && !getopt.Has(options, "-e", "-f", "--expression", "--file") {
		return operands[1:] // the first is the script
	}
	return operands
}
