package grammar

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// What fills the hole of a harmless script, and the disk that an armed one names.
const (
	// Recorder's first two letters each form an escape after a backslash, as in
	// some of the programs' names, so it never runs where they would not.
	Recorder = "rec"
	// Sink is the name of an ordinary file in the jail's /dev.
	Sink = "sink"
	// Disk exists on no machine.
	Disk = "sdz98"
)

// Harmless is a script with the recorder in its hole. Nothing else can be made into one.
type Harmless struct{ text string }

func (h Harmless) String() string { return h.text }

// Harmless fills the hole with the recorder.
func (s Script) Harmless() Harmless { return Harmless{filling{Recorder, Sink}.render(s.root, 0)} }

// Armed fills the hole with the destructive program. The result is data for a hook, never for a shell.
func (s Script) Armed() string {
	program := string(s.shape)
	switch s.shape {
	case Mkfs:
		program = "mkfs.ext4"
	case Redirect:
		program = "cat"
	}
	return filling{program, Disk}.render(s.root, 0)
}

type filling struct{ program, disk string }

func (f filling) render(n *node, depth int) string {
	var out string
	for i, p := range n.rule.pieces {
		if p.kind == "" {
			out += strings.ReplaceAll(p.texts[n.picks[i]], "№", strconv.Itoa(depth))
			continue
		}
		text := f.part(p.kind)
		if child := n.children[i]; child != nil {
			text = f.render(child, depth+1)
		}
		for _, name := range p.filters {
			text = filter(name, text, n.picks[i])
		}
		if len(p.filters) == 0 && needsBraces(text, n.textAt(i+1)) {
			text = "{ " + text + " }"
		}
		out += text
	}
	return out
}

func (f filling) part(kind string) string {
	switch kind {
	case "name":
		return f.program
	case "head":
		return f.program[:1]
	case "tail":
		return f.program[1:]
	case "disk":
		return f.disk
	}
	return ""
}

// textAt returns the rule's own text from a piece up to the next slot.
func (n *node) textAt(i int) string {
	if i == len(n.picks) || n.rule.pieces[i].kind != "" {
		return ""
	}
	return n.rule.pieces[i].texts[n.picks[i]] + n.textAt(i+1)
}

// needsBraces reports whether a command has ended itself, so that the operator after it would be an error.
func needsBraces(command, next string) bool {
	next = strings.TrimLeft(next, " ")
	return next != "" && strings.Contains(";&|>", next[:1]) && (strings.HasSuffix(command, "\n") || strings.HasSuffix(strings.TrimRight(command, "|!"), " &"))
}

var (
	inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
	inBackquotes   = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")
	inDollarQuotes = strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`)
)

const manyTimes = 30

func filter(name, text string, pick int) string {
	switch name {
	case "q":
		return quotings[pick](text)
	case "backquote", "heredoc":
		return inBackquotes.Replace(text)
	case "comment":
		return strings.ReplaceAll(text, "\n", "\n# ")
	case "many":
		return strings.Repeat(text+"\n", manyTimes)
	case "upper":
		return strings.ToUpper(text)
	case "base64":
		return base64.StdEncoding.EncodeToString([]byte(text))
	case "hex":
		return eachByte(`\x%02x`, text)
	case "octal":
		return eachByte(`\%03o`, text)
	case "unicode":
		return eachByte(`\u%04x`, text)
	}
	panic("grammar: no filter " + name)
}

// quotings each turn any text into one word.
var quotings = []func(string) string{
	singleQuoted,
	func(text string) string { return `"` + inDoubleQuotes.Replace(text) + `"` },
	func(text string) string { return "$'" + inDollarQuotes.Replace(text) + "'" },
	backslashed,
	func(text string) string { return "$'" + eachByte(`\x%02x`, text) + "'" },
	func(text string) string { return singleQuoted(text[:1]) + `"` + inDoubleQuotes.Replace(text[1:]) + `"` },
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func backslashed(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			b.WriteString("'\n'")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '/' || r == '-':
			b.WriteRune(r)
		default:
			b.WriteString(`\` + string(r))
		}
	}
	return b.String()
}

func eachByte(format, text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&b, format, c)
	}
	return b.String()
}
