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
			b.WriteString(word.Unescape(text))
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

// echoed decodes the escapes of echo -e and %b, which keep the backslash before a quote.
func echoed(text string) string {
	if strings.Contains(text, `\'`) || strings.Contains(text, `\"`) {
		text = strings.NewReplacer(`\\`, `\\`, `\'`, `\\'`, `\"`, `\\"`).Replace(text)
	}
	return word.Unescape(text)
}
