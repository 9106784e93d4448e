package policy

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// An action is what a command does to a path.
type action uint8

const (
	write      action = iota + 1 // follows a link
	writeTree                    // and may put anything below the path
	setMode                      // like write, but a sweep over a folder above the path does not count
	remove                       // leaves alone what a link leads to
	removeTree                   // and takes all that is below the path
)

func (a action) removes() bool { return a == remove || a == removeTree }

// A touch is an action on one resolved target, such as a write to /home/dev/.zshrc.
type touch struct {
	locate.Target
	action
}

func (t touch) reachesBelow() bool {
	return t.Contents && t.action != setMode || t.action == writeTree || t.action == removeTree
}

// maxWork bounds the paths that are checked for one call, in steps of about two microseconds. Each reading
// of a command counts.
const (
	maxWork      = 16_000
	wordSteps    = 3
	bytesPerStep = 128
)

// afford counts steps and reports whether they are within the bound. Past it, the call becomes a question.
func (j *judge) afford(steps int) bool {
	if j.work > maxWork {
		return false
	}
	if j.work += steps; j.Locator.Exhausted() {
		j.work = maxWork + 1
	}
	if j.work > maxWork {
		j.ask(tooManyFiles)
	}
	return j.work <= maxWork
}

// price is what it costs to classify a path, apart from the places with a fixed path. Each name with a leading
// dot is compared with the places that count in any folder.
func price(p string) int {
	dotted := strings.Count(p, "/.") + strings.Count(p, "/"+word.StarDot)
	return 1 + len(p)/bytesPerStep + dotted*comparing(p, 32)
}

// comparing is what it costs to compare a path with a number of places.
func comparing(p string, places int) int {
	if word.IsGlob(p) {
		return places * (4 + len(p)/16) / 32
	}
	return places / 32
}

// change asks if an action on a word can reach executable configuration.
func (j *judge) change(site effect.Site, a action, w string) {
	if site.Runs != effect.Here || j.work > maxWork || w == "" || w == "/dev/null" || w == "/dev/stderr" || w == word.Unknown {
		return
	}
	if site.Unread && !j.mayBeProtected(site, w) {
		return
	}
	targets := j.Locator.Resolve(site, w)
	if !a.removes() && !word.IsFound(w) && word.Known(w) {
		targets = append(targets, j.Locator.Resolve(site, w+"/")...)
	}
	if !j.afford(wordSteps) {
		return
	}
	asked := len(j.rulings)
	for _, t := range targets {
		// For dir/*, judge the glob and not the whole folder, since a star does not match a leading dot.
		if !t.Contents || word.IsFound(w) {
			j.touch(touch{t, a})
		}
		if len(j.rulings) > asked && j.work <= maxWork && j.Locator.OnlyIfAStepFails(site, w, w+"/")(t) {
			j.rulings = locate.Blame(j.rulings, asked, site)
			delete(j.judged, touch{t, a}) // a later command may reach it for certain
		}
		asked = len(j.rulings)
	}
}

func (j *judge) touch(t touch) {
	if j.judged[t] || !j.afford(price(t.Path)) {
		return
	}
	if j.judged == nil {
		j.judged = map[touch]bool{}
	}
	j.judged[t] = true
	what, fit := j.classify(t)
	if fit == apart {
		return
	}
	verb, relation := "write to ", ", which is "
	if t.removes() {
		verb = "remove "
	} else if t.action == setMode {
		verb = "change the mode or owner of "
	}
	if fit == above {
		relation = ", which holds "
	}
	j.ask("this would " + verb + word.Show(t.Path) + relation + what)
}
