package shell

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// echo returns the possible outputs of echo. Whether it reads backslashes depends on the shell and its options.
func (r reader) echo(name string, args []string) []string {
	flags, known := "", "neE"
	if name == "print" {
		known += "r"
	}
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], known) == "" {
		flags, args = flags+args[0], args[1:]
	}
	if r.zsh && len(args) > 0 && (args[0] == "-" || args[0] == "--") {
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	switch decoded := echoed(text); {
	case strings.Contains(flags, "e") || decoded == text:
		return []string{decoded}
	default:
		return []string{text, decoded}
	}
}

// printf returns the output of printf, whose format repeats while arguments remain.
func (r reader) printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	format, args := args[0], args[1:]
	var b strings.Builder
	for {
		left := len(args)
		for rest := format; rest != ""; {
			text, directive, found := strings.Cut(rest, "%")
			b.WriteString(Unescape(text))
			if !found {
				break
			}
			end := len(directive) - len(strings.TrimLeft(directive, "-+ #0123456789.*"))
			end = min(end+1, len(directive))
			directive, rest = directive[:end], directive[end:]
			arg := ""
			if directive != "%" && len(args) > 0 {
				arg, args = args[0], args[1:]
			}
			arg = r.convert(directive, arg)
			r.spendOn(arg)
			b.WriteString(arg)
		}
		if r.spendReading(format); len(args) == 0 || len(args) == left {
			return b.String()
		}
	}
}

func (r reader) convert(directive, arg string) string {
	switch directive {
	case "%":
		return "%"
	case "s":
		return arg
	case "b":
		return echoed(arg)
	case "q":
		return quote.Word(arg)
	case "c":
		return arg[:min(1, len(arg))]
	}
	if sizes, ok := strings.CutSuffix(directive, "s"); ok && len(sizes) <= r.Limits.PrintfSizeBytes && word.Exact(arg) {
		width, precision, cuts := strings.Cut(sizes, ".")
		if n, _ := strconv.Atoi(precision); cuts {
			arg = arg[:min(max(n, 0), len(arg))]
		}
		if n, err := strconv.Atoi(cmp.Or(width, "0")); err == nil && !strings.Contains(precision, "*") {
			return strings.Repeat(" ", max(0, n-len(arg))) + arg + strings.Repeat(" ", max(0, -n-len(arg)))
		}
	}
	if strings.HasSuffix(directive, "d") || strings.HasSuffix(directive, "i") {
		if n, err := strconv.Atoi(arg); err == nil && len(directive) == 1 {
			return strconv.Itoa(n)
		}
		return word.Fresh
	}
	return word.Unknown
}

// Unescape decodes the backslash escapes of $'...', printf and echo -e. Where they differ, it decodes.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if b.WriteString(before); !found {
			return b.String()
		}
		decoded, width := escape(rest)
		b.WriteString(decoded)
		text = rest[width:]
	}
}

// echoed decodes the escapes of echo -e and %b, which keep the backslash before a quote.
func echoed(text string) string {
	if strings.Contains(text, `\'`) || strings.Contains(text, `\"`) {
		text = strings.NewReplacer(`\\`, `\\`, `\'`, `\\'`, `\"`, `\\"`).Replace(text)
	}
	return Unescape(text)
}

// dollarQuoted decodes $'...', which ends for a program at its first NUL.
func dollarQuoted(text string) string {
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		decoded, width := escape(text[i+1:])
		if decoded == "" || strings.HasPrefix(text[i+1:], "c@") {
			return Unescape(text[:i])
		}
		i += width
	}
	return Unescape(text)
}

// escape decodes what follows a backslash and returns how much of it that took.
func escape(text string) (decoded string, width int) {
	if text == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(`abefnrtvE\'"?`, text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v\x1b\\'\"?"[i : i+1], 1
	}
	start, most, base := 0, 3, 8
	switch text[0] {
	case '0':
		if len(text) > 1 && text[1] == '1' { // as echo reads it: \0155
			start = 1
		}
	case 'x':
		start, most, base = 1, 2, 16
	case 'u':
		start, most, base = 1, 4, 16
	case 'U':
		start, most, base = 1, 8, 16
	}
	for end := min(start+most, len(text)); end > start; end-- {
		n, err := strconv.ParseUint(text[start:end], base, 31)
		switch {
		case err != nil:
		case n < 0x80 || most > 3:
			return withoutMarks(string(rune(n))), end
		default:
			return string([]byte{byte(n)}), end
		}
	}
	return `\`, 0
}
