package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// gnuNames are the writers that macOS installs with a g before their names.
const gnuNames edges.Words = "gcp gmv gln grm gsed gtee gdd ginstall gtruncate gchmod gpatch"

// fileOperands judges the files that a program is told to change.
func (j *judge) fileOperands(c shell.Call) {
	if gnuNames.Has(c.Name) {
		c.Name = c.Name[1:]
	}
	split := func(valued ...string) ([]getopt.Option, []string) {
		return getopt.Spec{Valued: valued, Permute: true}.Split(c.Args)
	}
	switch c.Name {
	case "tee", "sponge", "truncate", "shred", "ed", "ex":
		_, files := split() // no option's value looks like a place
		j.change(c.Site, write, files...)
	case "mkdir":
		j.madeFolder = true
	case "chmod", "chown":
		_, files := split()
		j.change(c.Site, setMode, files...)
	case "rm", "unlink":
		_, files := split()
		j.change(c.Site, remove, files...)
	case "trash", "trash-put":
		_, files := split()
		j.change(c.Site, removeTree, files...)
	case "cp", "mv", "ln", "install", "rsync", "ditto":
		j.copies(c)
	case "sed", "perl", "ruby":
		j.change(c.Site, write, editedInPlace(c)...)
	case "dd":
		for _, arg := range c.Args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				j.change(c.Site, write, file, expandTilde(file, j.Home))
			}
		}
	case "curl", "sort":
		options, _ := split("-o", "-H", "-d", "-X", "-u", "-A", "-k", "-t", "--output")
		j.change(c.Site, write, values(options, "-o", "--output")...)
	case "wget":
		options, _ := split("-O", "-P", "--output-document", "--directory-prefix")
		j.change(c.Site, write, values(options, "-O", "-P", "--output-document", "--directory-prefix")...)
	case "patch":
		options, files := split("-p", "-i", "-o", "-d", "--input", "--output", "--directory")
		if !getopt.Has(options, "--dry-run") {
			j.change(c.Site, write, slices.Concat(files[:min(1, len(files))], values(options, "-o", "--output"), patched(c.Input))...)
		}
	case "apply_patch", "applypatch":
		j.change(c.Site, write, harness.PatchPaths(strings.Join(slices.Concat(c.Args, c.Input), "\n"))...)
	case "git":
		j.gitOperands(c)
	default:
		j.cmdlet(c)
	}
}

func (j *judge) gitOperands(c shell.Call) {
	git, _ := gitcall.Read(c)
	if git.Verb != "apply" && git.Verb != "rm" && git.Verb != "mv" {
		return
	}
	options, files := getopt.Spec{Permute: true}.Split(git.Args)
	switch {
	case getopt.Has(options, "--cached", "--check", "--stat", "--dry-run", "-n"):
	case git.Verb == "apply":
		j.change(git.Site, write, patched(c.Input)...)
	case git.Verb == "rm":
		j.change(git.Site, removeTree, files...)
	default:
		j.copies(shell.Call{Site: git.Site, Name: "mv", Args: git.Args})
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
			name := before(line[4:], "\t\r\n")
			if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
				name = name[2:]
			}
			files = append(files, name)
		}
	}
	return files
}

// editedInPlace returns the files of sed -i and its kind.
func editedInPlace(c shell.Call) []string {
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

// copies judges the programs that put their sources at a destination.
func (j *judge) copies(c shell.Call) {
	spec := getopt.Spec{Valued: []string{"-t", "-S", "--target-directory", "--suffix"}, Permute: true}
	switch c.Name {
	case "install":
		spec.Valued = append(spec.Valued, "-m", "-o", "-g", "--mode", "--owner", "--group")
	case "rsync":
		spec.Valued = []string{"-e", "-f", "--rsh", "--filter", "--exclude", "--include", "--exclude-from", "--files-from"}
	}
	options, sources := spec.Split(c.Args)
	if c.Name == "rsync" && getopt.Has(options, "-n", "--dry-run") || c.Name == "install" && getopt.Has(options, "-d") {
		return
	}
	destination, into := getopt.Find(options, "-t", "--target-directory")
	switch into = into && c.Name != "rsync"; {
	case into:
	case len(sources) > 1:
		destination, sources = sources[len(sources)-1], sources[:len(sources)-1]
		into = !getopt.Has(options, "-T", "--no-target-directory") && c.Name != "ditto" && j.isFolder(c.Site, destination) &&
			(c.Name != "ln" || !getopt.Has(options, "-n", "-h", "--no-dereference"))
	case c.Name == "ln":
		destination, into = ".", true
	default:
		return
	}
	for _, source := range sources {
		if j.afford((len(source) + len(destination) + 8*len(options)) / bytesAStep / 8) {
			j.copy(c, options, source, destination, into)
		}
	}
}

func (j *judge) copy(c shell.Call, options []getopt.Option, source, destination string, into bool) {
	how := write
	if c.Name == "mv" || c.Name == "ln" || c.Name == "ditto" || getopt.Has(options, "-r", "-R", "-a", "--recursive", "--archive") {
		how = writeTree
	}
	// With a trailing slash, rsync and the cp of macOS copy what is in a folder.
	if !into || strings.HasSuffix(source, "/") && (c.Name == "rsync" || c.Name == "cp") {
		j.change(c.Site, how, destination)
	}
	if into {
		j.change(c.Site, how, destination+"/"+path.Base(source))
	} else if j.madeFolder && j.typeOf(c.Site, destination) == locate.Missing {
		j.change(c.Site, write, destination+"/"+path.Base(source))
	}
	switch {
	case c.Name == "mv":
		j.change(c.Site, removeTree, source)
	case c.Name == "ln" && !getopt.Has(options, "-s", "--symbolic"):
		j.change(c.Site, write, source) // a hard link is a name through which later writes go unseen
	}
}

func (j *judge) isFolder(site shell.Site, w string) bool {
	return strings.HasSuffix(w, "/") || j.typeOf(site, w) == locate.Folder
}

// typeOf follows links. Where a word can reach several things, it is Missing.
func (j *judge) typeOf(site shell.Site, w string) locate.Type {
	if targets := j.Locator.Resolve(site, w+"/"); len(targets) == 1 && word.Exact(targets[0].Path) {
		return j.Locator.Type(targets[0].Path)
	}
	return locate.Missing
}
