package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// An expansion turns words into fields for one choice of value for each variable. [reader.expand] runs it
// again for every other choice, so the code here deals with single values only.
type expansion struct {
	reader
	s       state
	choices []choice
	gaveUp  bool
	alone   *syntax.CmdSubst // is all of the word being expanded
	failed  bool             // a substitution has failed
}

type choice struct {
	of           any
	index, count int
}

// expand calls use once for each combination of choices and returns the state after any of them.
func (r reader) expand(s state, use func(x *expansion)) state {
	x := &expansion{reader: r}
	after, data := s.unreachable(), len(r.data)
	for n := 1; ; n++ {
		x.s, x.failed = s, false
		use(x)
		if after = r.join(after, x.s); !x.advance() {
			return after
		}
		if r.dataRead > data { // the next combination runs instead of this one, so it cannot run this one's data
			r.dataRead = len(r.data)
		}
		if r.repeats++; n == r.precision.combinations { // one last reading takes every choice as unknown
			x.gaveUp, x.choices = true, []choice{{count: 1}}
		}
	}
}

// advance moves to the next combination, like an odometer.
func (x *expansion) advance() bool {
	for i := len(x.choices) - 1; i >= 0; i-- {
		if x.choices[i].index++; x.choices[i].index < x.choices[i].count {
			x.choices = x.choices[:i+1]
			return true
		}
	}
	return false
}

// choose returns one of the values, and the same one each time that it is asked about the same thing.
func (x *expansion) choose(of any, values ...string) string {
	switch {
	case len(values) == 1:
		return values[0]
	case x.gaveUp:
		return word.Unknown
	}
	x.spend(len(x.choices) / bindingsPerStep)
	i := slices.IndexFunc(x.choices, func(c choice) bool { return c.of == of })
	if i < 0 {
		x.choices = append(x.choices, choice{of: of, count: len(values)})
		return values[0]
	}
	return values[x.choices[i].index%len(values)]
}

// pickList is [expansion.pick] for the elements of a list, which it pays for.
func (x *expansion) pickList(k key) []string {
	list := elements(x.pick(k))
	x.spend(len(list) / 4)
	return list
}

func (x *expansion) pick(k key) string {
	values := x.get(x.s, k)
	if len(values) == 1 {
		return values[0]
	}
	return x.choose(k, values...)
}

// A builder collects the fields of a word.
type builder struct {
	fields []string
	text   []byte
	open   bool // the current field exists, even if it is empty
	whole  bool // no field splitting
	plain  bool // no globs
}

func (b *builder) cut() {
	if b.open {
		b.fields = append(b.fields, string(b.text))
	}
	b.text, b.open = b.text[:0], false
}

func (x *expansion) write(b *builder, text string) {
	x.spendOn(text)
	b.text, b.open = append(b.text, text...), true
}

// fields expands the words of a command.
func (x *expansion) fields(words []*syntax.Word) []string {
	b := builder{fields: make([]string, 0, len(words))}
	for _, w := range words {
		if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && isInert(lit.Value) {
			x.spendOn(lit.Value)
			b.fields = append(b.fields, lit.Value)
			continue
		}
		x.alone = loneSubstitution(w.Parts)
		for _, parts := range x.braces(w.Parts) {
			b.open = x.zsh && len(parts) == 0 // zsh keeps an empty choice as a word
			x.unquoted(&b, parts)
			b.cut()
		}
	}
	return b.fields
}

// loneSubstitution returns the command substitution that makes up a whole unquoted word, or nil.
func loneSubstitution(parts []syntax.WordPart) *syntax.CmdSubst {
	if c, ok := parts[0].(*syntax.CmdSubst); ok && len(parts) == 1 {
		return c
	}
	return nil
}

// isInert reports whether unquoted text expands to itself.
func isInert(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '\\', '*', '?', '[', '(', '{', '~':
			return false
		}
	}
	return true
}

// text expands a word that is neither split nor globbed, such as the value of an assignment.
func (x *expansion) text(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	b := builder{whole: true, plain: true}
	x.unquoted(&b, w.Parts)
	text := string(b.text)
	x.noteData(text)
	return text
}

// pattern expands a word that is matched against text.
func (x *expansion) pattern(w *syntax.Word) string {
	b := builder{whole: true}
	if w != nil {
		x.unquoted(&b, w.Parts)
	}
	return string(b.text)
}

func (x *expansion) unquoted(b *builder, parts []syntax.WordPart) {
	for i, part := range x.withModifiers(parts) {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 {
				text = x.tilde(b, text, len(parts) == 1)
			}
			x.literal(b, text)
		case *syntax.SglQuoted:
			x.write(b, x.singleQuoted(part))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				x.write(b, "")
			}
			x.quoted(b, part.Parts, `"`)
		case *syntax.ExtGlob:
			x.group(b, part.Pattern.Value)
		default:
			x.substitute(b, part, false)
		}
	}
}

func (x *expansion) singleQuoted(part *syntax.SglQuoted) string {
	switch {
	case !part.Dollar:
		return part.Value
	case x.possibly(x.s, posixShell) && x.choose(posixShell, "", on) == on: // to dash the dollar sign is text
		return "$" + part.Value
	}
	return word.DollarQuoted(part.Value)
}

// quoted expands the inside of double quotes or of a here-document.
// Besides the usual characters, a backslash protects those in also.
func (x *expansion) quoted(b *builder, parts []syntax.WordPart, also string) {
	for _, part := range x.withModifiers(parts) {
		switch part := part.(type) {
		case *syntax.Lit:
			x.write(b, word.DropBackslashes(part.Value, "$`\\"+also))
		case *syntax.DblQuoted:
			x.quoted(b, part.Parts, `"`)
		case *syntax.SglQuoted: // only within a default, where single quotes protect nothing
			x.write(b, "'"+x.reexpand(part.Value)+"'")
		default:
			x.substitute(b, part, true)
		}
	}
}

// literal writes unquoted text. It holds spaces only as the default of a parameter.
func (x *expansion) literal(b *builder, text string) {
	switch {
	case !strings.ContainsAny(text, "\\*?[( \t\n"):
		if text != "" {
			x.write(b, text)
		}
		return
	case !b.plain && x.isGroup(text):
		x.group(b, strings.TrimSuffix(text[1:], ")"))
		return
	}
	x.spendReading(text)
	if x.hiddenProcess(text); strings.Contains(text, "$(") || strings.Contains(text, "`") {
		x.reexpand(text) // a pattern of zsh, which the parser keeps as it is written
	}
	lastBracket := strings.LastIndexByte(text, ']')
	var out []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			out = append(out, text[i])
		case !b.whole && (c == ' ' || c == '\t' || c == '\n') && (!x.zsh || x.possibly(x.s, key{setting, "shwordsplit"})):
			x.flush(b, out)
			b.cut()
			out = nil
		case !b.plain && (c == '*' || c == '?' || c == '[' && i < lastBracket):
			x.spend(1)
			out = append(out, x.glob(text[i:i+1] + "]")[0])
		default:
			out = append(out, c)
		}
	}
	x.flush(b, out)
}

func (x *expansion) flush(b *builder, text []byte) {
	if len(text) > 0 {
		x.write(b, string(text))
	}
}

// glob makes the glob characters of unquoted text active.
func (x *expansion) glob(text string) string {
	text = word.Pattern(text)
	if strings.Contains(text, word.Star) && x.possibly(x.s, key{setting, "dotglob"}) {
		return strings.ReplaceAll(text, word.Star, word.StarDot)
	}
	return text
}

// isGroup reports whether a literal holds alternatives or qualifiers of zsh.
func (x *expansion) isGroup(text string) bool { return x.zsh && strings.HasPrefix(text, "(") }

// group writes an extended glob of bash, or alternatives or qualifiers of zsh. A star reaches all that
// they can, except that a qualifier may run code or change the name.
func (x *expansion) group(b *builder, inside string) {
	x.noteData(inside)
	x.reexpand(inside)
	x.hiddenProcess(inside)
	before, code, runs := strings.Cut(inside, "e:")
	if !x.zsh || !runs && (!strings.ContainsAny(inside, ":+'\"{") || strings.Contains(inside, "[:")) {
		x.write(b, word.StarDot)
		return
	}
	if !runs {
		_, code, _ = strings.Cut(inside, "+")
	}
	x.noteData(strings.Trim(code, `:'"`))
	if x.s = x.runUnknownCode(x.s); runs { // the code is quoted as a word is, which the parser does not see
		x.spendReading(x.source)
		x.readMended(strings.NewReplacer("("+before+"e:", "$(eval ", ":)", ")").Replace(x.source), x.s)
	}
	x.write(b, word.Unknown)
}

// tilde writes the folder that a leading tilde names and returns the rest of the text. Bash expands one
// after the equals sign of an argument too.
func (x *expansion) tilde(b *builder, text string, last bool) string {
	if name, value, ok := strings.Cut(text, "=~"); ok && syntax.ValidName(name) {
		x.write(b, name+"=")
		text = "~" + value
	}
	user, _, slash := strings.Cut(text, "/")
	user, _, colon := strings.Cut(user, ":") // as in docker run -v ~:/work
	if !strings.HasPrefix(user, "~") || strings.Contains(user, `\`) || !slash && !colon && !last && !x.zsh {
		return text
	}
	x.write(b, x.homeOf(user[1:]))
	return text[len(user):]
}

func (x *expansion) homeOf(user string) string {
	switch {
	case user == "":
		if home := x.pick(key{variable, "HOME"}); home != unset {
			return x.scalar(home)
		}
		if x.zsh && x.choose("~", "", on) == on {
			return ""
		}
		return x.initial(key{variable, "HOME"})[0]
	case user == "+" && x.zsh: // zsh does not go by the variables
		return x.pick(directory)
	case user == "-" && x.zsh && x.pick(previous) != "":
		return x.pick(previous)
	case user == "-" && x.zsh && word.Known(x.pick(key{variable, "OLDPWD"})) && x.choose(previous, "", on) == on: // it may have been nowhere else
		return x.pick(directory)
	case user == "+":
		return x.scalar(x.pick(key{variable, "PWD"}))
	case user == "-":
		return x.scalar(x.pick(key{variable, "OLDPWD"}))
	case x.zsh && x.pick(key{setting, "~" + user}) != "":
		return x.pick(key{setting, "~" + user})
	case user == path.Base(x.Home):
		return x.Home
	case user == "root":
		return x.Shells.HomeOfRoot
	case strings.Trim(user, "+-0123456789") == "":
		return word.Unknown // an entry of the directory stack
	}
	return x.Shells.HomesOfOthers + user
}
