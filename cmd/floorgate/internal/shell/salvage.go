package shell

import "strings"

// salvage reads the pieces of text that does not parse as a whole. Shells run much that the parser rejects,
// and a command in it may be spelled so that no scan for candidates sees it.
func (r reader) salvage(text string, s state) {
	if r.salvaging || r.isCandidate(text) { // a candidate is refused as it is
		return
	}
	r.salvaging, r.out = true, nil
	r.newProcess(s, func(r reader, s state) outcome {
		for piece := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("\n;&|()`", c) }) {
			if stmts, cause := r.parse(trimPiece(piece)); cause == 0 {
				s = r.join(s, r.after(r.perhaps().list(stmts, s)))
			}
		}
		return either(s)
	})
}

// trimPiece drops the words that open a compound command, and an assignment to an element.
func trimPiece(piece string) string {
	for {
		first, rest, _ := strings.Cut(strings.TrimSpace(piece), " ")
		switch first {
		case "!", "{", "do", "elif", "else", "if", "then", "until", "while":
		default:
			if !strings.Contains(first, "]=") {
				return piece
			}
		}
		piece = rest
	}
}
