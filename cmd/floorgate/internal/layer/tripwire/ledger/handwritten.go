package ledger

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TokenMark stands before the id in the comment that approves a command.
const TokenMark = "tripwire-approved:"

func parseHandWritten(text string) Entry {
	e := Entry{text: text, Files: statedFiles(text)}
	var listing strings.Builder
	for line := range strings.Lines(text) {
		label, value, _ := cutLabel(line)
		if quoted := readCodeSpans(value); len(quoted) > 0 && value[0] == '`' {
			value = quoted[0]
		}
		switch label {
		case "command", "cmd":
			if e.Command == "" {
				e.Command = value
			}
		case "folder", "directory", "dir", "cwd", "working directory", "working folder", "working dir":
			if value = strings.Trim(value, `"'“”‘’`); e.Folder == "" && isFullPath(value) {
				e.Folder = value
			}
		case "target", "targets", "sample", "samples":
		default:
			listing.WriteString(line)
		}
	}
	e.listing = listing.String()
	return e
}

// statedFiles returns the largest number that stands before the word "file" or "files", or -1 if there is none.
func statedFiles(text string) int {
	most, before := -1, ""
	for w := range strings.FieldsSeq(text) {
		if w = strings.Trim(w, "`*_()[]\"'.,;:~"); strings.EqualFold(w, "files") || strings.EqualFold(w, "file") {
			if n, err := strconv.Atoi(strings.NewReplacer(",", "", ".", "", "'", "").Replace(before)); err == nil {
				most = max(most, n)
			}
		}
		before = w
	}
	return most
}

// isFullPath reports whether p starts at a root or at ~. After "Folder:", a relative path is more likely the
// target of the delete than the working folder.
func isFullPath(p string) bool {
	return strings.IndexAny(p, `/\~`) == 0 || len(p) > 2 && (p[1:3] == `:\` || p[1:3] == ":/")
}

const maxLabel = 60

// cutLabel splits a line such as "- **Command:** text" into its label, in lower case without markup, and its value.
func cutLabel(line string) (label, value string, ok bool) {
	label, value, ok = strings.Cut(withoutBullet(line), ":")
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsSpace(r) || strings.ContainsRune("*_()'-", r)
	}
	if !ok || len(label) > maxLabel || strings.TrimFunc(label, plain) != "" {
		return "", strings.TrimSpace(line), false
	}
	if strings.IndexAny(label, "*_") == 0 { // emphasis may close after the colon
		value = strings.TrimLeft(value, "*_")
	}
	return strings.ToLower(strings.Join(strings.Fields(strings.Trim(label, "*_")), " ")), strings.TrimSpace(value), true
}

// withoutBullet drops the marks of lists, headings, quotations and prompts from the start of a line.
func withoutBullet(line string) string {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		n := strings.IndexFunc(line, unicode.IsSpace)
		if n < 0 || strings.Trim(line[:n], "-*+•#>$0123456789.)") != "" && line[:n] != "PS>" {
			return line
		}
		line = line[n:]
	}
}

// maxOccurrences is the number of matches that [occursWhere] tries.
const maxOccurrences = 200

// occursWhere reports whether text contains part at a place where fits accepts the text before and after it.
func occursWhere(text, part string, fits func(before, after string) bool) bool {
	for from, n := 0, 0; n < maxOccurrences && part != ""; n++ {
		i := strings.Index(text[from:], part)
		if i < 0 {
			break
		}
		if from += i; fits(text[:from], text[from+len(part):]) {
			return true
		}
		from++
	}
	return false
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// withoutToken drops a leading "# tripwire-approved:ID", which a person may have copied along with the command.
func withoutToken(rest string) string {
	comment, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "#")
	if comment = strings.TrimLeft(comment, " "); !ok || !strings.HasPrefix(comment, TokenMark) {
		return rest
	}
	return comment[strings.IndexAny(comment+" ", " \t`"):]
}

// inBackticks reports whether a match is a whole Markdown code span, given the text around it.
func inBackticks(before, after string) bool {
	before, after = strings.TrimRight(lastLine(before), " "), strings.TrimLeft(withoutToken(firstLine(after)), " ")
	runs := strings.FieldsFunc(before, func(r rune) bool { return r != '`' })
	return strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`") && len(runs)%2 == 1
}

// standsAlone reports whether a match fills its line, apart from a bullet or a label, and does not continue
// a command on the line above.
func standsAlone(before, after string) bool {
	head := lastLine(before)
	above := strings.TrimRight(strings.TrimSuffix(before[:len(before)-len(head)], "\n"), " \t")
	continues := slices.ContainsFunc([]string{` \`, " `", "&&", "||", " |"}, func(end string) bool { return strings.HasSuffix(above, end) })
	_, value, labelled := cutLabel(head)
	if strings.TrimSpace(withoutToken(firstLine(after))) != "" {
		return false
	}
	return labelled && withoutBullet(value+" ") == "" || withoutBullet(head) == "" && !continues
}

// wholePath reports whether a match is a whole path and not a piece of a longer one.
func wholePath(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "./"))
	right, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(after, "/"), ".") + "\n")
	return (before == "" || endsPath(left)) && endsPath(right)
}

func endsPath(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`\"'“”‘’()[]|,;:*→", r)
}

// leadsTo checks the text after a listed path. If an arrow follows, it must point to one of the destinations.
func leadsTo(rest string, destinations []string) bool {
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != '→' && endsPath(r) || r == '/' })
	for _, arrow := range [...]string{"->", "→", "=>"} {
		if to, ok := strings.CutPrefix(rest, arrow); ok {
			return slices.ContainsFunc(destinations, func(d string) bool { return occursWhere(to, d, wholePath) })
		}
	}
	return true
}
