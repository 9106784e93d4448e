package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// maxListed is the longest list that is printed. Hard stops are always printed in full.
const maxListed = 20

// summary gives the count and the size in one line.
func (m Manifest) summary() string {
	if m.Incomplete {
		return "at least " + describe(m.Tally)
	}
	return describe(m.Tally)
}

// Text gives the whole manifest. Paths inside the command's folder are relative to it.
func (m Manifest) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Command:   %s\nFolder:    %s\nReachable: %s\n", word.Show(m.command), word.Show(m.dir), m.summary())
	section(&b, "Targets", m.relativeAll(m.Targets))
	section(&b, "Among them, moved or linked in by the command itself", m.relativeAll(m.brought()))
	section(&b, "Also reached, because the command splits names at blanks", m.relativeAll(m.Pieces))
	section(&b, "Targets that do not exist", m.relativeAll(m.Missing))
	section(&b, "Samples", m.relativeAll(m.Samples))
	section(&b, "Repositories with unsaved work", m.unsaved)
	section(&b, "Ignored by git, which cannot bring them back", m.relativeAll(m.ignored))
	section(&b, "Notes", m.notes())
	if len(m.Stops) == 0 {
		b.WriteString("No link leaves the targets, and all of them could be read.\n")
		return b.String()
	}
	b.WriteString("HARD STOP:\n")
	for _, stop := range m.Stops {
		fmt.Fprintf(&b, "  %s\n", m.describeStop(stop))
	}
	if m.Incomplete {
		b.WriteString("  and perhaps more: the enumeration ended here\n")
	}
	return b.String()
}

// Advice says what to do about the stops.
func (m Manifest) Advice() string {
	return "Report each of these to the user. Only if they agree to each, give floorgate ledger add\n" +
		"--accept PATH for each one, or --accept-all " + m.digest() + " for exactly this list.\n"
}

// brought returns what the command brings into its deletes, as far as it exists now.
func (m Manifest) brought() []string {
	return slices.DeleteFunc(slices.Clone(m.plan.Brought), func(p string) bool {
		return !word.Known(p) || strings.Contains(p, word.Fresh) || slices.Contains(m.Missing, p)
	})
}

func (m Manifest) notes() (notes []string) {
	if m.plan.Remote {
		notes = append(notes, "A delete is meant for another machine. What it reaches there is not listed.")
	} else if m.plan.Unlisted && len(m.plan.Targets)+len(m.plan.Git) == 0 {
		notes = append(notes, "The text holds "+m.plan.What+", but its targets could not be worked out. What it would destroy is not listed.")
	} else if m.plan.Unlisted {
		notes = append(notes, "The text holds a further loss whose targets could not be worked out. What that would destroy is not listed.")
	}
	if m.IsPastRecheck() {
		notes = append(notes, "This is too much for the hook to check again, so no token can count. Delete in smaller steps, or ask the user to do it.")
	}
	if m.plan.InScripts {
		notes = append(notes, "The command runs a script with deletes whose targets could not be worked out. Those are not listed.")
	}
	if m.plan.Rearranger != "" {
		notes = append(notes, "What "+word.Show(m.plan.Rearranger)+" puts into the targets is not listed.")
	}
	if m.plan.UpperBound {
		notes = append(notes, "Not all the tests and filters of the command were applied, so it may delete less than this.")
	}
	for _, loss := range m.plan.Git {
		if loss.Revision != "" && loss.Revision != "HEAD" {
			return append(notes, "The reset also moves the branch to "+word.Show(loss.Revision)+". Commits that drop off the branch are not listed.")
		}
	}
	return notes
}

func (m Manifest) describeStop(stop enumerate.Stop) string {
	switch stop.Kind {
	case enumerate.Escape:
		return fmt.Sprintf("link leaves the target: %s -> %s%s", m.relative(stop.Path), word.Show(stop.To), m.behind[stop.To])
	case enumerate.Unreadable:
		return fmt.Sprintf("cannot be read: %s (%s)", m.relative(stop.Path), word.Show(stop.Text))
	}
	return "cannot be resolved from the command: " + stop.Path
}

func section(b *strings.Builder, heading string, lines []string) {
	if len(lines) > maxListed {
		lines = append(lines[:maxListed:maxListed], "and "+number(len(lines)-maxListed)+" more")
	}
	if len(lines) > 0 {
		fmt.Fprintf(b, "%s:\n  %s\n", heading, strings.Join(lines, "\n  "))
	}
}

// relative prints a path relative to the command's folder, where it is inside that.
func (m Manifest) relative(p string) string {
	if spellings := m.spellings(p); len(spellings) > 1 && !strings.HasPrefix(spellings[1], "~/") {
		p = spellings[1]
	}
	return word.Show(p)
}

func (m Manifest) relativeAll(paths []string) (lines []string) {
	for _, p := range paths {
		lines = append(lines, m.relative(p))
	}
	return lines
}

func describe(t enumerate.Tally) string {
	return fmt.Sprintf("%s, %s, %s, %s", plural(t.Files, "file"), plural(t.Folders, "folder"), plural(t.Links, "link"), size(t.Bytes))
}

func describeBehind(t enumerate.Tally, complete bool) string {
	switch {
	case !complete:
		return " (behind it: at least " + plural(t.Files, "file") + ", " + size(t.Bytes) + ")"
	case t.Entries() == 0:
		return " (nothing is there now)"
	}
	return " (behind it: " + plural(t.Files, "file") + ", " + size(t.Bytes) + ")"
}

func describeUnsaved(u unsavedWork) string {
	var parts []string
	nouns := [...]string{"changed file", "untracked path", "unpushed commit", "stashed change"}
	for i, n := range [...]int{u.Changed, u.Untracked, u.Unpushed, u.Stashes} {
		if n > 0 {
			parts = append(parts, plural(n, nouns[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func size(bytes int64) string {
	if bytes < 1024 {
		return plural(int(bytes), "byte")
	}
	value, unit := float64(bytes)/1024, 0
	for ; value >= 1024; value /= 1024 {
		unit++
	}
	return fmt.Sprintf("%.1f %ciB", value, "KMGTPE"[unit])
}
