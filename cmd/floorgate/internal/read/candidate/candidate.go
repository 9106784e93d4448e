// Package candidate looks for text that resembles a shape, without parsing it.
//
// Such text is a candidate. The scans err towards a match, and take time in proportion to the text. They matter where a
// command cannot be read: there, a candidate is stopped and other text is not.
package candidate

import "github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"

// A Scanner looks for candidates in one tool call. The same text often comes up again, so it remembers its
// answers for long texts.
type Scanner struct {
	edges *edges.Edges
	found map[scanned]edges.Shape
}

type scanned struct {
	text    string
	windows bool
}

// longText is the size in bytes from which an answer is worth keeping.
const longText = 256

// NewScanner returns a Scanner that has seen nothing yet.
func NewScanner(e *edges.Edges) *Scanner { return &Scanner{edges: e} }

// Bash returns the shape that text looks like to bash or zsh, or the empty string.
func (s *Scanner) Bash(text string) edges.Shape { return s.once(scanned{text, false}, inBash) }

// Intrinsic is [Scanner.Bash] for the shapes other than a recursive delete.
func (s *Scanner) Intrinsic(text string) edges.Shape {
	return inBashExcept(s.edges, text, edges.RecursiveDelete)
}

// Windows returns the shape that text looks like to PowerShell or cmd, or the empty string.
func (s *Scanner) Windows(text string) edges.Shape {
	return s.once(scanned{text, true}, func(e *edges.Edges, text string) edges.Shape {
		return [...]edges.Shape{Deleting: edges.RecursiveDelete, Mirroring: edges.RecursiveDelete, Formatting: edges.MakeFilesystem}[inWindows(e, text)]
	})
}

// Any returns the shape that text looks like in any of those languages, or the empty string.
func (s *Scanner) Any(text string) edges.Shape {
	if shape := s.Bash(text); shape != "" {
		return shape
	}
	return s.Windows(text)
}

func (s *Scanner) once(k scanned, scan func(*edges.Edges, string) edges.Shape) edges.Shape {
	shape, ok := s.found[k]
	if ok {
		return shape
	}
	if shape = scan(s.edges, k.text); len(k.text) >= longText {
		if s.found == nil {
			s.found = map[scanned]edges.Shape{}
		}
		s.found[k] = shape
	}
	return shape
}
