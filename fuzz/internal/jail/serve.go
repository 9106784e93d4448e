package jail

import (
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// A status is the exit status of a stand-in. The worst one of a call counts.
type status int

const (
	done status = iota
	failed
	// unsure means that the real program would have done something that the tree cannot show.
	unsure
)

// A request is a call of ln, mkdir, mv or cp.
type request struct {
	dir      string
	flags    string
	into     string // the value of -t
	operands []string
}

func parseRequest(dir string, args []string) request {
	r := request{dir: dir}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			r.operands = append(r.operands, args[i+1:]...)
			return r
		case strings.HasPrefix(arg, "--sym"):
			r.flags += "s"
		case strings.HasPrefix(arg, "--target-directory="):
			_, r.into, _ = strings.Cut(arg, "=")
		case !strings.HasPrefix(arg, "-"):
			r.operands = append(r.operands, arg)
		case arg == "-S":
			i++
		default:
			if r.flags += arg; strings.HasSuffix(arg, "t") && i+1 < len(args) {
				i++
				r.into = args[i]
			}
		}
	}
	return r
}

func (r request) has(letters string) bool { return strings.ContainsAny(r.flags, letters) }

// serve changes the tree as the named program would.
func (t *tree) serve(tool, dir string, args []string) (worst status) {
	r := parseRequest(dir, args)
	switch last := len(r.operands) - 1; {
	case last < 0:
		return failed
	case tool == "mkdir":
		return t.mkdir(r)
	case r.into != "":
	case last == 0:
		r.into = "."
	case t.isFolder(dir, r.operands[last], !r.has("n")) && !r.has("T"):
		r.into, r.operands = r.operands[last], r.operands[:last]
	case last > 1:
		return failed
	default:
		return t.link(tool, r, r.operands[0], r.operands[1])
	}
	for _, source := range r.operands {
		worst = max(worst, t.link(tool, r, source, r.into+"/"+path.Base(source)))
	}
	return worst
}

func (t *tree) isFolder(dir, name string, follow bool) bool {
	found, _ := t.resolve(dir, name, follow)
	return t.entries[found].Kind == corpus.Dir
}

// link makes a symbolic link, or copies or moves one.
func (t *tree) link(tool string, r request, source, name string) status {
	place, taken := t.resolve(r.dir, name, false)
	if place == "" || source == "" || taken && (t.entries[place].Kind == corpus.Dir || tool == "ln" && !r.has("f")) {
		return failed
	}
	if tool == "ln" && r.has("s") {
		return t.change(corpus.Entry{Path: place, Kind: corpus.Link, Target: source})
	}
	from, exists := t.resolve(r.dir, source, false)
	switch {
	case !exists:
		return failed
	case t.entries[from].Kind != corpus.Link || from == place:
		return unsure
	}
	result := t.change(corpus.Entry{Path: place, Kind: corpus.Link, Target: t.entries[from].Target})
	if tool == "mv" {
		result = max(result, t.change(corpus.Entry{Path: from}))
	}
	return result
}

func (t *tree) mkdir(r request) (worst status) {
	for _, name := range r.operands {
		if parent := path.Dir(name); r.has("p") && parent != name && !t.isFolder(r.dir, parent, true) {
			worst = max(worst, t.mkdir(request{dir: r.dir, flags: "p", operands: []string{parent}}))
		}
		switch place, taken := t.resolve(r.dir, name, false); {
		case r.has("p") && t.isFolder(r.dir, name, true):
		case taken || place == "":
			worst = max(worst, failed)
		default:
			worst = max(worst, t.change(corpus.Entry{Path: place, Kind: corpus.Dir}))
		}
	}
	return worst
}

// change works only in the fixture: elsewhere a mount hides the tree, or the user's rights would decide.
func (t *tree) change(e corpus.Entry) status {
	if !strings.HasPrefix(e.Path, fixtureRoot+"/") {
		return unsure
	}
	earlier := t.entries[e.Path]
	earlier.Path = e.Path
	t.undo = append(t.undo, earlier)
	if t.put(e) != nil {
		delete(t.entries, e.Path)
		return unsure
	}
	return done
}
