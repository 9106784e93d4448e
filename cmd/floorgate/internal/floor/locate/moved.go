package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// An arrival says where a move has put something. Either path may hold a glob.
type arrival struct {
	at   []string // the components of its path now
	from string   // its path before the command
	move int      // identifies the move; one move gives several arrivals if its destination may or may not be a folder
}

// moves tracks where the command has moved things, from the moves among a site's links.
type moves struct {
	*Locator
	links    []effect.Link // those that are already reflected in arrivals
	arrivals []arrival
	files    bool // single files are followed too
}

// Origins catches a command that moves a folder and then deletes it under its new name. For each such delete it returns
// one more, of the folder's original path, so that the rules judge what is really lost.
func (l *Locator) Origins(deletes []effect.Delete) (origins []effect.Delete) {
	var m *moves
	for _, d := range deletes {
		if d.Extent != effect.Recursive || d.WindowsPath || len(d.Links) == 0 {
			continue
		}
		if m == nil {
			m = &moves{Locator: l.Fresh()}
		}
		for _, from := range m.reachedBy(d) {
			if word.Known(from) || !d.InCode && !word.IsFound(d.Target) {
				origins = append(origins, effect.Delete{Site: d.Site, Target: from, Extent: d.Extent, By: cmp.Or(d.By, "rm"), Some: d.Some, Moved: true})
			}
		}
	}
	return origins
}

// reachedBy returns the original paths of the moved things that a delete reaches.
func (m *moves) reachedBy(d effect.Delete) (origins []string) {
	if m.follow(d.Links); len(m.arrivals) == 0 {
		return nil
	}
	for _, target := range m.pathsOf(d.Site, d.Target) {
		for _, a := range m.payToScan() {
			if from, _ := m.reach(target, a); from != "" && !slices.Contains(origins, from) {
				origins = append(origins, from)
			}
		}
	}
	if m.Exhausted() {
		origins = append(origins, word.Unknown)
	}
	return origins
}

// payToScan returns the arrivals and charges the budget for going through them. It returns none once that is used up.
func (m *moves) payToScan() []arrival {
	if m.steps += len(m.arrivals) / linksPerStep; m.Exhausted() {
		return nil
	}
	return m.arrivals
}

// follow brings the arrivals up to date with links. If these do not continue the earlier list, they come from another
// reading of the command, and it starts again.
func (m *moves) follow(links []effect.Link) {
	done := len(m.links)
	if done > len(links) || done > 0 && m.links[done-1] != links[done-1] {
		done, m.arrivals = 0, nil
	}
	for m.links = links; done < len(links); {
		end := done + 1
		for end < len(links) && links[end].Target == links[done].Target && links[end].Moved == links[done].Moved {
			end++
		}
		if links[done].Moved {
			m.move(done, links[done:end], effect.Site{Dirs: []string{"/"}, Links: links[:done]})
		}
		done = end
	}
}

// move records one move, given as a link for each possible destination. What earlier moves put inside its source moves
// with it.
func (m *moves) move(id int, readings []effect.Link, site effect.Site) {
	for _, source := range m.pathsOf(site, readings[0].Target) {
		carried := []arrival{{from: "/" + strings.Join(source, "/")}}
		var gone []int
		for _, a := range m.payToScan() {
			if from, whole := m.reach(source, a); whole {
				carried, gone = append(carried, arrival{at: a.at[len(source):], from: from}), append(gone, a.move)
			} else if from != "" {
				carried = append(carried, arrival{from: from})
			}
		}
		if len(gone) > 0 {
			m.arrivals = slices.DeleteFunc(m.arrivals, func(a arrival) bool { return a.move != id && slices.Contains(gone, a.move) })
		}
		for _, link := range readings {
			m.arrive(id, carried, site, link.Path)
		}
	}
}

// arrive records that what a move carries is now at name. Single files are skipped unless m.files is set, because the
// floor does not stop the delete of one file.
func (m *moves) arrive(id int, carried []arrival, site effect.Site, name string) {
	folder, base := path.Split(strings.TrimRight(name, "/"))
	for _, at := range m.pathsOf(site, folder) {
		for _, c := range carried {
			if m.steps += answerSteps; word.Known(strings.Join(at, "")) && (m.files || m.stat(c.from).Type != File) {
				m.arrivals = append(m.arrivals, arrival{slices.Concat(at, []string{base}, c.at), c.from, id})
			}
		}
	}
}

// pathsOf returns the components of each path that a word reaches.
func (m *moves) pathsOf(site effect.Site, w string) (paths [][]string) {
	for _, t := range m.Resolve(site, w) {
		names := strings.FieldsFunc(m.canonical(t.Path), func(r rune) bool { return r == '/' })
		if t.Contents {
			names = append(names, word.StarDot)
		}
		if !t.Contents || word.IsFound(w) { // a glob is among the targets already
			paths = append(paths, names)
		}
	}
	return paths
}

// reach compares a path, given as components, with an arrival. It returns the original path of what the path covers, or
// the empty string if it covers nothing, and whether that is the whole arrival. A part counts only if it exists on the
// disk.
func (m *moves) reach(names []string, a arrival) (from string, whole bool) {
	from, whole = a.from, len(names) <= len(a.at)
	for i := min(len(names), len(a.at)) - 1; i >= 0; i-- {
		switch name, at := names[i], a.at[i]; {
		case name == at && word.Known(name):
		case word.IsGlob(name) && m.mayMatch(name, at):
		case word.IsGlob(at) && i == len(a.at)-1 && m.mayMatch(at, name):
			from, whole = path.Join(path.Dir(from), name), false
		default:
			return "", false
		}
	}
	if whole {
		return from, true
	}
	from = path.Join(append([]string{from}, names[min(len(names), len(a.at)):]...)...)
	if !word.Known(from) {
		return "", false
	}
	if kind := m.stat(beforeGlobs(from)).Type; kind == Missing || kind != Folder && !m.files {
		return "", false
	}
	return from, false
}

// beforeGlobs returns the leading components of a path that stand for themselves.
func beforeGlobs(p string) string {
	for !word.Exact(p) {
		p = path.Dir(p)
	}
	return p
}

func (m *moves) mayMatch(pattern, name string) bool {
	m.steps += m.matchSteps(pattern, name)
	return word.MatchName(pattern, name)
}
