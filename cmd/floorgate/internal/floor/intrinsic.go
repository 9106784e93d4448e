package floor

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// The advice suggests no other command with the same effect, since an agent would run it.
const (
	leaveToUser = "Stop and ask the user, who can do this themselves if it is really meant. Do not try it another way."
	askTheUser  = "Ask the user whether this is meant. Do not try it another way."
)

// call judges one call of a program against the shapes that erase a disk or make / writable to all.
func (j *judge) call(c effect.Call) {
	switch in := &j.Intrinsic; {
	case !j.MayName(c.Name):
	case in.DD.Programs.Has(c.Name):
		for _, arg := range c.Args {
			if name, target, _ := strings.Cut(arg, "="); in.DD.Operands.Has(name) || !word.Known(name) && target != "" {
				j.disk(edges.DiskCopy, c.Site, target, "dd would open")
			}
		}
	case in.Redirect.Programs.Has(c.Name):
		_, files := getopt.Spec{Permute: true}.Split(c.Args)
		j.disks(edges.DiskRedirect, c, files, c.Name+" would write onto")
	case in.Redirect.Copiers.Has(c.Name), in.Redirect.Rescuers.Has(c.Name):
		j.copyOntoDisk(c)
	case in.Mkfs.DiskTools[c.Name] != nil:
		j.diskTool(c, in.Mkfs.DiskTools[c.Name].Get())
	case in.Chmod.Programs.Has(c.Name):
		j.chmod(c)
	case in.Mkfs.Programs.Match(c.Name) && j.inScripts: // scripts often format image files, so only a disk counts
		j.disks(edges.MakeFilesystem, c, c.Args, word.Show(c.Name)+" would erase")
	case in.Mkfs.Programs.Match(c.Name):
		// Among another program's arguments the name alone may be an ordinary word.
		if c.Runs == effect.Here || c.Runs == effect.IfDataRuns || slices.ContainsFunc(c.Args, j.namesVolume) {
			j.deny(c.Site, edges.MakeFilesystem, word.Show(c.Name)+" would make a filesystem, erasing what is there", leaveToUser)
		}
	default:
		if verb := erasingVerb(&in.Mkfs, c); verb != "" && !j.unresolvedInScript(c.Args...) {
			j.deny(c.Site, edges.MakeFilesystem, c.Name+" "+word.Show(verb)+" would erase a volume", leaveToUser)
		}
	}
}

// namesVolume reports whether an argument may be a volume or a disk image.
func (j *judge) namesVolume(arg string) bool {
	return !word.Known(arg) || j.Intrinsic.Mkfs.VolumePaths.Any(func(p string) bool { return strings.Contains(arg, p) }) ||
		j.Intrinsic.Mkfs.ImageSuffixes.Any(func(suffix string) bool { return strings.HasSuffix(arg, suffix) })
}

// erasingVerb returns the verb with which a program such as diskutil erases a volume, or the empty string.
func erasingVerb(mkfs *edges.Mkfs, c effect.Call) string {
	for _, arg := range c.Args[:min(mkfs.MaxWordsBeforeVerb+1, len(c.Args))] {
		switch lower := strings.ToLower(arg); {
		case mkfs.Verbs[c.Name].Match(lower):
			return arg
		case !mkfs.WordsBeforeVerb.Has(lower):
			return ""
		}
	}
	return ""
}

// disk refuses a target that is a raw disk. It goes by the name as written, the name with its links resolved, and the
// type of the file.
func (j *judge) disk(shape edges.Shape, site effect.Site, target, action string) {
	if target == "" || target == "/dev/null" || j.unresolvedInScript(target) {
		return
	}
	resolved := j.locator.Resolve(site, target+"/")
	var paths []string
	for _, dir := range site.Dirs {
		if j.locator.Exhausted() || len(paths) > 0 && strings.HasPrefix(target, "/") {
			break
		}
		paths = append(paths, path.Clean(word.Join(dir, target)))
	}
	for _, t := range resolved {
		paths = append(paths, t.Path)
	}
	for _, p := range paths {
		if j.IsDisk(p) || j.locator.Type(p) == locate.BlockDevice {
			if i := slices.IndexFunc(resolved, func(t locate.Target) bool { return t.Path == p }); i >= 0 {
				j.denyAt(site, target+"/", resolved[i], shape, action+" the raw disk "+word.Show(p))
			} else {
				j.deny(site, shape, action+" the raw disk "+word.Show(p), leaveToUser)
			}
			return
		}
	}
	r := ruling.Ruling{Verdict: ruling.Ask, Class: ruling.Untraced}
	switch p := paths[0]; {
	case j.locator.Exhausted(), j.locator.OnlyReserveLeft() && word.Known(target) && !word.Known(strings.Join(paths, "")):
		r.Why, r.Instead = "the command names too many files to check whether one of them is a raw disk", "Split it into simpler commands."
	case strings.HasPrefix(p, "/dev/"+word.Unknown) || j.IsDisk(path.Clean(ifUnset(target))):
		r.Why, r.Instead = action+" "+word.Show(p)+", which may be a raw disk", "Write the name of the device out."
	default:
		return
	}
	j.rule(site, shape, r)
}

// ifUnset returns what a word comes to if its unknown parts are empty, as an unset variable is.
func ifUnset(w string) string { return strings.ReplaceAll(w, word.Unknown, "") }

// chmod refuses a recursive, world-writable mode on the root, and asks where the mode or the target is unknown.
func (j *judge) chmod(c effect.Call) {
	// A mode such as -x,o+w looks like an option, so it is sought among all the arguments.
	options, operands := getopt.Spec{Permute: true}.Split(c.Args)
	if !getopt.Has(options, j.Intrinsic.Chmod.RecursiveOptions...) && !slices.ContainsFunc(operands, word.IsFound) || len(operands) == 0 {
		return
	}
	open := slices.ContainsFunc(c.Args, edges.WorldWritable)
	if !open && !strings.ContainsAny(operands[0], word.Unknown+word.Fresh) {
		return
	}
	for _, operand := range operands {
		if ifUnset(operand) == "" {
			continue
		}
		for _, t := range j.locator.Resolve(c.Site, ifUnset(operand)+"/") { // chmod follows a link that it is given
			switch root := j.locator.IsRoot(t); {
			case !root && (word.Known(t.Path) || !j.locator.OnlyReserveLeft()):
			case root && open && word.Known(operand):
				j.denyAt(c.Site, operand+"/", t, edges.OpenRoot, "chmod would let everyone write to all of /")
			default:
				j.rule(c.Site, edges.OpenRoot, ruling.Ruling{
					Verdict: ruling.Ask, Class: ruling.Untraced,
					Why: "chmod may let everyone write to all of /, as its mode or target is unknown", Instead: "Write out the mode and the target, with no variables.",
				})
			}
		}
	}
}

func (j *judge) forkBomb(bomb effect.ForkBomb) {
	why, instead := "a function would start copies of itself without end", "There is no safe form of it."
	if bomb.Literal {
		why, instead = "the command holds the fork bomb, which is refused even as text", instead+" To write about it, use a file tool."
	}
	j.deny(bomb.Site, edges.ForkBomb, why, instead)
}
