package sketch

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// maxOpen bounds the brackets that are open at once. Further ones only end a word.
const maxOpen = 16

// A splitter cuts text into would-be commands. It drops quotes, and does not let them protect anything, since it cannot
// know whether one opens or closes a string.
type splitter struct {
	command  func(words []string)
	redirect func(target string)

	partial             // the innermost command
	outer     []partial // the commands around it, as with $(...)
	backquote bool      // one is open
}

// A partial is a command that has not ended yet.
type partial struct {
	words   []string
	word    []byte
	writing bool // the next word is the target of a redirect
}

// split takes time in proportion to the text.
func (s *splitter) split(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\'', '"', 0:
		case '\\':
			i += s.escape(text[i+1:])
		case ' ', '\t', '\r', '<':
			s.endWord()
		case '>':
			if strings.Trim(string(s.word), "012*") == "" { // the number of a descriptor
				s.word = s.word[:0]
			}
			s.endWord()
			s.writing = true
		case '&', '|', ';':
			if !s.writing && !strings.HasPrefix(text[i:], "&>") || len(s.word) > 0 || c == ';' {
				s.endCommand()
			}
		case '\n':
			s.endLine()
		case '(', ')', '`':
			s.bracket(c)
		case '#':
			if len(s.word) == 0 { // what follows may be a comment, whose words are no options of this command
				s.endCommand()
				continue
			}
			fallthrough
		default:
			s.word = append(s.word, c)
		}
	}
	s.endLine()
}

// escape reads what follows a backslash, and returns the number of bytes that it took.
func (s *splitter) escape(rest string) int {
	if strings.HasPrefix(rest, "\n") {
		return 1
	}
	if rest != "" && word.NameLength(rest) == 0 && rest[0] != '.' {
		return 0
	}
	s.word = append(s.word, '\\') // it may separate the folders of a path on Windows
	return 0
}

func (s *splitter) bracket(c byte) {
	opens := c == '(' || c == '`' && !s.backquote
	s.backquote = s.backquote != (c == '`')
	switch {
	case opens && len(s.outer) < maxOpen:
		s.outer, s.partial = append(s.outer, s.partial), partial{}
	case opens:
		s.endWord()
	default:
		s.endCommand()
		s.close()
	}
}

// close goes back to the command around the innermost, in which that stands for unknown text.
func (s *splitter) close() {
	if last := len(s.outer) - 1; last >= 0 {
		s.partial, s.outer = s.outer[last], s.outer[:last]
		s.word = append(s.word, '$')
	}
}

func (s *splitter) endWord() {
	switch {
	case len(s.word) == 0:
	case s.writing:
		s.redirect(string(s.word))
		s.writing = false
	default:
		s.words = append(s.words, string(s.word))
	}
	s.word = s.word[:0]
}

func (s *splitter) endCommand() {
	if s.endWord(); len(s.words) > 0 {
		s.command(s.words)
	}
	s.words, s.writing = s.words[:0], false
}

func (s *splitter) endLine() {
	for s.endCommand(); len(s.outer) > 0; s.endCommand() {
		s.close()
	}
	s.backquote = false
}

// expanded returns a word with the home filled in, and with every other variable unknown.
func expanded(w, home string) string {
	w = strings.ReplaceAll(word.WithoutMarks(w), `\`, "")
	for _, name := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(w, name); ok && (rest == "" || rest[0] == '/') {
			w = home + rest
			break
		}
	}
	if first, last := strings.IndexByte(w, '$'), strings.LastIndexByte(w, '$'); first >= 0 {
		w = w[:first] + word.Unknown + w[last+strings.IndexByte(w[last:]+"/", '/'):]
	}
	return word.Pattern(w)
}
