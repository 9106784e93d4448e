package shell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// prefixedCommands returns the commands that an argument holds after a prefix such as socat's EXEC:, without the
// escapes of the program that takes it.
func (r reader) prefixedCommands(arg string) (commands []string) {
	if first, _, _ := strings.Cut(arg, " "); !strings.Contains(first, ":") {
		return nil
	}
	r.spendReading(arg)
	known := r.Options.Get()
	for address := range strings.SplitSeq(arg, "!!") {
		if command, ok := cutAnyPrefix(address, known.CommandPrefixes); ok {
			commands = append(commands, unescapeAddress(command))
		} else if command, ok := cutAnyPrefix(address, known.PercentPrefixes); ok {
			commands = append(commands, splitAtPercentSpaces(command))
		}
	}
	return commands
}

func cutAnyPrefix(text string, prefixes []string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
			return text[len(prefix):], true
		}
	}
	return "", false
}

// unescapeAddress removes socat's quotes and backslashes, and the options that follow a comma.
func unescapeAddress(text string) string {
	var b strings.Builder
	var open byte // the quote
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			b.WriteByte(text[i])
		case open != 0 && c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open == 0 && c == ',':
			return b.String()
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// splitAtPercentSpaces quotes the words of git's ext transport, in which "% " is a space within a word.
func splitAtPercentSpaces(text string) string {
	words := strings.Split(strings.NewReplacer("%%", "%", "% ", "\x00").Replace(text), " ")
	return strings.ReplaceAll(quote.Args(words), "\x00", " ")
}
