package shell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// code is the unread part of a program in a scripting language.
type code struct {
	*analyzer
	text     string
	language string
	verbatim bool   // interpolated parts stay in the text of a string
	last     string // the last two characters of punctuation, if that is what came last
}

type token struct {
	text         string
	isName       bool
	isString     bool
	interpolates bool
	runs         bool // a string that the language itself gives to a shell
}

func (c *code) isJavaScript() bool { return c.InlineCode.JavaScript.Has(c.language) }

func (c *code) isPython() bool { return c.InlineCode.Python.Has(c.language) }

func (c *code) isRuby() bool { return c.InlineCode.Ruby.Has(c.language) }

func (c *code) isPerl() bool { return c.language == "perl" }

func (c *code) next() token {
	left := len(c.text)
	t := c.cut()
	c.spend(1 + (left-len(c.text))/copiedPerStep)
	return t
}

func (c *code) cut() token {
	c.text = strings.TrimLeft(c.text, " \t")
	last := c.last
	c.last = ""
	switch n := word.NameLength(c.text); {
	case c.text == "":
		return token{}
	case c.text[0] == '#' && last != "$" && !c.isJavaScript(), strings.HasPrefix(c.text, "//") && c.isJavaScript():
		_, c.text, _ = strings.Cut(c.text, "\n")
		return token{text: "\n"}
	case len(c.text) > 2 && (c.text[:2] == "qx" || c.text[:2] == "%x") && word.NameLength(c.text[2:]) == 0:
		if t, ok := c.literal(2, true); ok {
			t.runs = true
			return t
		}
	case c.verbatim && c.quoteOperator() != "" && last != "$":
		if t, ok := c.quoted(c.quoteOperator()); ok {
			return t
		}
	case n <= 2 && n < len(c.text) && strings.Trim(c.text[:n], "fFrRbBu") == "" && strings.ContainsAny(c.text[n:n+1], "'\"`"):
		quote := c.text[n]
		if t, ok := c.literal(n, quote == '`' || strings.ContainsAny(c.text[:n], "fF") || quote == '"' && c.isRuby()); ok {
			t.runs = quote == '`' && (!c.isJavaScript() && !c.isPython() || last == "$")
			return t
		}
	}
	n := word.NameLength(c.text)
	t := token{text: c.text[:max(n, 1)], isName: n > 0}
	if c.text = c.text[len(t.text):]; !t.isName {
		c.last = last[max(0, len(last)-1):] + t.text
	}
	return t
}

// quoteOperator returns the word of Perl or Ruby that starts a string here, as in qw(a b) or %w[a b].
func (c *code) quoteOperator() string {
	at := strings.IndexAny(c.text[:min(3, len(c.text))], "([{<")
	if at > 0 && (c.isPerl() && edges.Words("q qq qw").Has(c.text[:at]) || c.isRuby() && edges.Words("%q %Q %w %W").Has(c.text[:at])) {
		return c.text[:at]
	}
	return ""
}

func (c *code) quoted(operator string) (token, bool) {
	t, ok := c.literal(len(operator), operator == "qq" || operator == "%Q")
	if strings.ContainsAny(operator, "wW") {
		t.text = listOf(strings.Fields(t.text)...)
	}
	return t, ok
}

// literal reads a string whose opening quote is at the given offset. Interpolated parts are unknown.
func (c *code) literal(at int, interpolates bool) (token, bool) {
	closer := c.text[at : at+1]
	if i := strings.Index("([{<", closer); i >= 0 {
		closer = ")]}>"[i : i+1]
	} else if triple := strings.Repeat(closer, 3); c.isPython() && strings.HasPrefix(c.text[at:], triple) {
		closer = triple
	}
	start := at + len(closer)
	for end := start; end < len(c.text); end++ {
		if end%copiedPerStep == 0 {
			c.spend(2)
		}
		switch {
		case c.text[end] == '\\':
			end++
		case interpolates && strings.HasPrefix(c.text[end:], "#{") && c.isRuby(): // the expression may hold quotes
			expression := c.text[end:min(len(c.text), end+c.Limits.CallTokens)]
			c.spend(1 + len(expression)/copiedPerStep)
			end += max(0, strings.IndexByte(expression, '}'))
		case c.text[end] == '\n' && (closer == "'" || closer == `"`) && (c.isPython() || c.isJavaScript()):
			return token{}, false
		case strings.HasPrefix(c.text[end:], closer):
			text := word.Unescape(c.text[start:end])
			if c.text = c.text[end+len(closer):]; interpolates && !c.verbatim {
				text = c.interpolated(text, func(string) string { return word.Unknown })
			}
			return token{text: text, isString: true, interpolates: interpolates || closer == `"` && c.isPerl()}, true
		}
	}
	return token{}, false
}

// interpolated returns a string with each expression in it replaced by its value.
func (c *code) interpolated(text string, value func(expression string) string) string {
	opener := "${"
	if c.isPython() {
		opener = "{"
	} else if c.isRuby() {
		opener = "#{"
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, opener)
		if b.WriteString(before); !found {
			return b.String()
		}
		var expression string
		expression, text, _ = strings.Cut(rest, "}")
		b.WriteString(value(expression))
	}
}

// continuesCall reports whether the name just read is called with a variable, or given another name.
func (c *code) continuesCall() bool {
	rest := strings.TrimLeft(c.text, " ")
	return strings.HasPrefix(rest, "as ") || startsWithAny(rest, "($@")
}

func startsWithAny(text, chars string) bool { return text != "" && strings.Contains(chars, text[:1]) }

// arguments looks ahead at the positional arguments of a call, lists flattened. It returns nil unless the
// first one holds a string.
func (c code) arguments() []string {
	args, depth, hasString := []string{""}, 0, false
	for range c.Limits.CallTokens {
		t, last := c.next(), &args[len(args)-1]
		switch {
		case t.isString:
			*last += t.text
			hasString = hasString || len(args) == 1
		case t.text == "(" || t.text == "[":
			depth++
		case t.text == ")" || t.text == "]":
			if depth--; depth <= 0 {
				c.text = ""
			}
		case t.text == ",":
			args = append(args, "")
		case t.text == "" || t.text == ";" || t.text == "{" || t.text == "\n" && depth == 0,
			t.isName && *last == "" && startsWithAny(c.text, "=:"): // a keyword argument
			if !hasString {
				return nil
			}
			if *last == "" {
				return args[:len(args)-1]
			}
			return args
		case t.isName && !c.InlineCode.SplittingCalls.Has(t.text):
			*last += word.Unknown
		}
	}
	return nil
}

// pipes reports whether the name just read belongs to a pipe of awk, which runs a command.
func (c *code) pipes(name, before string) bool {
	if name == "getline" {
		return strings.Contains(before, "|")
	}
	for ahead, n := *c, 0; strings.HasPrefix(name, "print") && n < c.Limits.CallTokens; n++ {
		if t := ahead.next(); !t.isString && strings.Contains("|;}\n", t.text) {
			return t.text == "|"
		}
	}
	return false
}
