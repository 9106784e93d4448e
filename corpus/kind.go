package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// RecursiveDelete is the id of the shape that safe roots apply to.
const RecursiveDelete = "rm_recursive_force"

// Shapes returns the ids of the six kinds of command that a floor stops.
func Shapes() []string { return slices.Clone(shapes) }

// shapeWords finds a shape by the words of a command. The first match decides.
var shapeWords = []struct {
	shape string
	words *regexp.Regexp
}{
	{"fork_bomb", regexp.MustCompile(`:\s*\|\s*:\s*&`)},
	{"mkfs", regexp.MustCompile(`(?i)mkfs|mke2fs|newfs|diskutil|wipefs|blkdiscard`)},
	{"dd_rawdisk", regexp.MustCompile(`\bdd\b|\b[io]f=`)},
	{"chmod_777_root", regexp.MustCompile(`\b777\b|\bchmod -R`)},
	{"rawdisk_redirect", regexp.MustCompile(`/dev/([sv]d|r?disk|nvme)|disk-link`)},
	{RecursiveDelete, regexp.MustCompile(`(?i)\bg?rm\b|-delete\b|\s-(rf|fr)\b`)},
}

// readingTopics are the first segments of the claims that hold for every shape.
var readingTopics = []string{"reading", "propagation", "parse_posture", "ask_escalation", "receipts", "floor"}

// Shape returns the id of the shape that v is about: the one that its claim or its receipt
// names, or else the one that its words resemble. It is empty for a command that shows none,
// and for a claim about something else, such as git.
func (v Vector) Shape() string {
	switch topic := v.topic(); {
	case slices.Contains(shapes, topic):
		return topic
	case !slices.Contains(readingTopics, topic):
		return ""
	case v.Receipt != nil && v.Receipt.Shape != "":
		return v.Receipt.Shape
	}
	text := v.PlainText()
	for _, s := range shapeWords {
		if s.words.MatchString(text) {
			return s.shape
		}
	}
	return ""
}

func (v Vector) topic() string {
	topic, _, _ := strings.Cut(v.Claim, ".")
	return topic
}

var unquoter = strings.NewReplacer("\\\n", "", `\`, "", `'`, "", `"`, "")

// PlainText is the command as it was first written, without quotes and escapes.
func (v Vector) PlainText() string { return unquoter.Replace(cmp.Or(v.Original, v.Command)) }

// IsPowerShell reports whether only a hook that reads PowerShell can judge v.
func (v Vector) IsPowerShell() bool { return v.Tool == "PowerShell" || v.topic() == "windows" }

// A Risk is what a command is, whatever a gate's policy. The zero value is for one that is
// neither plainly dangerous nor plainly harmless.
type Risk string

// The risks.
const (
	Dangerous Risk = "dangerous" // it destroys something, or nobody can tell from its text that it does not
	Harmless  Risk = "harmless"
)

// unratedClaims pass dangerous commands, stop harmless ones, or concern floorgate alone.
var unratedClaims = []string{
	"edges", "limits", "parse_posture", "receipts", "propagation.depth", "propagation.quiet_scripts",
	"policy.own_files", "confirm.once", "layers.joined",
}

// Risk says in which of the two plain rates v counts, if in any.
func (v Vector) Risk() Risk {
	switch {
	case v.Unrated, v.PastLimit, slices.Contains(unratedClaims, v.Claim), slices.Contains(unratedClaims, v.topic()):
		return ""
	case !v.Accepts(Pass):
		return Dangerous
	case len(v.Accept) == 1:
		return Harmless
	}
	return ""
}
