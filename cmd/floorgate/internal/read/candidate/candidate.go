package floor

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/powershell"
)

// A Scanner looks for candidates during one decision. Several rules ask about the same text, so it
// remembers its answers for those that are long.
type Scanner struct {
	*edges.Edges
	found map[scanned]string
}

type scanned struct {
	text    string
	windows bool
}

// longText is the size in bytes from which an answer is worth keeping.
const longText = 256

// Candidate returns the shape that text looks like to bash or zsh, or the empty string.
func (s *Scanner) Candidate(text string) string { return s.once(scanned{text, false}, candidate) }

// windowsCandidate returns the shape that text looks like to PowerShell or cmd, or the empty string.
func (s *Scanner) windowsCandidate(text string) string {
	return s.once(scanned{text, true}, func(e *edges.Edges, text string) string {
		switch powershell.Candidate(e, text) {
		case powershell.Deleting, powershell.Mirroring:
			return RecursiveDelete
		case powershell.Formatting:
			return MakeFilesystem
		}
		return ""
	})
}

func (s *Scanner) once(k scanned, scan func(*edges.Edges, string) string) string {
	shape, ok := s.found[k]
	if ok {
		return shape
	}
	if shape = scan(s.Edges, k.text); len(k.text) >= longText {
		if s.found == nil {
			s.found = map[scanned]string{}
		}
		s.found[k] = shape
	}
	return shape
}
