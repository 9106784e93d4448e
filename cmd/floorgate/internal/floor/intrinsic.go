package floor

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

const leaveToUser = "Ask the user to do this themselves, if it is really meant."

// call judges a program by the shapes that no target makes safe.
func (j *judge) call(c shell.Call) {
	switch in := &j.Intrinsic; {
	case !j.MayName(c.Name):
	case in.DD.Programs.Has(c.Name):
		for _, arg := range c.Args {
			if name, target, _ := strings.Cut(arg, "="); in.DD.Operands.Has(name) || !word.Known(name) && target != "" {
				j.disk(DiskCopy, c.Site, target, "dd would open")
			}
		}
	case in.Redirect.Programs.Has(c.Name):
		_, files := getopt.Spec{Permute: true}.Split(c.Args)
		for _, target := range files {
			j.disk(DiskRedirect, c.Site, target, "tee would write onto")
		}
	case in.Chmod.Programs.Has(c.Name):
		j.chmod(c)
	case in.Mkfs.Programs.Match(c.Name):
		// Among another program's arguments the name alone is a mere word.
		if c.Reach == shell.Here || c.Reach == shell.Untraced || slices.ContainsFunc(c.Args, j.namesVolume) {
			j.deny(c.Site, MakeFilesystem, word.Show(c.Name)+" would make a filesystem, erasing what is there", leaveToUser)
		}
	default:
		if verb := erasingVerb(&in.Mkfs, c); verb != "" {
			j.deny(c.Site, MakeFilesystem, c.Name+" "+word.Show(verb)+" would erase a volume", leaveToUser)
		}
	}
}

func (j *judge) namesVolume(arg string) bool {
	return !word.Known(arg) || j.Intrinsic.Mkfs.VolumePaths.Any(func(p string) bool { return strings.Contains(arg, p) }) ||
		j.Intrinsic.Mkfs.ImageSuffixes.Any(func(suffix string) bool { return strings.HasSuffix(arg, suffix) })
}

// erasingVerb returns the verb with which a program such as diskutil erases a volume, or the empty string.
func erasingVerb(mkfs *edges.Mkfs, c shell.Call) string {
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

// disk refuses a target that is a disk, by its name as written or as resolved, or by its type.
func (j *judge) disk(shape string, site shell.Site, target, action string) {
	if target == "" || target == "/dev/null" {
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
		if isDisk(j.Edges, p) || j.locator.Type(p) == locate.BlockDevice {
			j.deny(site, shape, action+" the raw disk "+word.Show(p), "Use an image file. "+leaveToUser)
			return
		}
	}
	r := ruling.Ruling{Rule: shape, Verdict: ruling.Ask, Class: ruling.Untraced}
	switch p := paths[0]; {
	case j.locator.Exhausted(), j.locator.Spent() && word.Known(target) && !word.Known(strings.Join(paths, "")):
		r.Why, r.Instead = "the command names too many files for each to be told from a raw disk", "Split it into simpler commands."
	case strings.HasPrefix(p, "/dev/"+word.Unknown) || isDisk(j.Edges, path.Clean(ifUnset(target))):
		r.Why, r.Instead = action+" "+word.Show(p)+", which may be a raw disk", "Write the name of the device out."
	default:
		return
	}
	j.rule(site, r)
}

// ifUnset returns what a word comes to if its unknown parts are empty, as an unset variable is.
func ifUnset(w string) string { return strings.ReplaceAll(w, word.Unknown, "") }

// isDisk reports whether a clean path is the name of a disk, or a word that may complete to one.
func isDisk(e *edges.Edges, p string) bool {
	dir, name, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(p), "/"), "/")
	if name == "" || !word.Match(dir, "dev") || !strings.HasPrefix(p, "/") {
		return false
	}
	disks := e.Intrinsic.DD.Disks
	open := strings.IndexFunc(name, word.IsMark)
	if open < 0 {
		return disks.Match(name)
	}
	return disks.Match(name[:open]+"a") || disks.Match(name[:open]+"0") || word.IsGlob(name) && disks.Any(func(pattern string) bool {
		stem := pattern[:strings.IndexAny(pattern+"*", "*[")]
		return word.Match(name, stem+"a") || word.Match(name, stem+"0")
	})
}

func (j *judge) chmod(c shell.Call) {
	// A mode such as -x,o+w looks like an option, so it is sought among all the arguments.
	options, operands := getopt.Spec{Permute: true}.Split(c.Args)
	if !getopt.Has(options, j.Intrinsic.Chmod.RecursiveOptions...) && !slices.ContainsFunc(operands, word.IsFound) || len(operands) == 0 {
		return
	}
	open := slices.ContainsFunc(c.Args, worldWritable)
	if !open && !strings.ContainsAny(operands[0], word.Unknown+word.Fresh) {
		return
	}
	for _, operand := range operands {
		if ifUnset(operand) == "" {
			continue
		}
		for _, t := range j.locator.Resolve(c.Site, ifUnset(operand)+"/") { // chmod follows a link that it is given
			switch root := j.locator.IsRoot(t); {
			case !root && (word.Known(t.Path) || !j.locator.Spent()):
			case root && open && word.Known(operand):
				j.deny(c.Site, OpenRoot, "chmod would let everyone write to all of /", "Change only the folder that needs it.")
			default:
				j.rule(c.Site, ruling.Ruling{
					Rule: OpenRoot, Verdict: ruling.Ask, Class: ruling.Untraced,
					Why: "chmod may let everyone write to all of /, as its mode or target is unknown", Instead: "Write both out.",
				})
			}
		}
	}
}

// worldWritable reports whether a mode of chmod leaves others able to write.
func worldWritable(mode string) bool {
	if n, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 32); err == nil {
		return n&0o002 != 0
	}
	if strings.Trim(mode, "ugoa+-=rwxXst,") != "" {
		return false
	}
	writable := false
	for clause := range strings.SplitSeq(mode, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if !strings.ContainsAny(clause[:len(clause)-len(actions)], "oa") {
			continue // with no class named, the umask keeps others out
		}
		for len(actions) > 0 {
			permissions := actions[1:]
			if next := strings.IndexAny(permissions, "+-="); next >= 0 {
				permissions = permissions[:next]
			}
			if grants := strings.ContainsAny(permissions, "wug"); grants || actions[0] == '=' {
				writable = grants && actions[0] != '-'
			}
			actions = actions[1+len(permissions):]
		}
	}
	return writable
}
