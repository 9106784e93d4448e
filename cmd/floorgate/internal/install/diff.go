package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// maxDiffCells bounds the search for common lines. Past it, the difference is right but not the shortest.
const maxDiffCells = 4 << 20

// Diff returns the lines of a unified diff. It has no context, since settings hold secrets.
func (c Change) Diff() []string {
	a, b := slices.Collect(strings.Lines(string(jsonfile.UTF8(c.before)))), slices.Collect(strings.Lines(string(jsonfile.UTF8(c.after))))
	out := []string{"--- " + c.File, "+++ " + c.File}
	i, j := 0, 0
	for _, pair := range append(commonLines(a, b), [2]int{len(a), len(b)}) {
		if pair != [2]int{i, j} {
			out = append(out, fmt.Sprintf("@@ -%s +%s @@", lineRange(i, pair[0]), lineRange(j, pair[1])))
			out = appendMarked(appendMarked(out, "-", a[i:pair[0]]), "+", b[j:pair[1]])
		}
		i, j = pair[0]+1, pair[1]+1
	}
	return out
}

func lineRange(from, end int) string { return fmt.Sprintf("%d,%d", min(from+1, end), end-from) }

func appendMarked(out []string, mark string, lines []string) []string {
	for _, line := range lines {
		out = append(out, mark+strings.TrimRight(line, "\r\n"))
	}
	return out
}

// commonLines returns the positions of the lines that stay, in a and in b.
func commonLines(a, b []string) [][2]int {
	var pairs [][2]int
	head, tail := 0, 0
	for ; head < min(len(a), len(b)) && a[head] == b[head]; head++ {
		pairs = append(pairs, [2]int{head, head})
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for _, pair := range longestCommon(a[head:len(a)-tail], b[head:len(b)-tail]) {
		pairs = append(pairs, [2]int{head + pair[0], head + pair[1]})
	}
	for ; tail > 0; tail-- {
		pairs = append(pairs, [2]int{len(a) - tail, len(b) - tail})
	}
	return pairs
}

func longestCommon(a, b []string) (pairs [][2]int) {
	width := len(b) + 1
	if len(a)+1 > maxDiffCells/width {
		return nil
	}
	length := make([]int32, (len(a)+1)*width) // of the best match of a[i:] and b[j:]
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			if at := i*width + j; a[i] == b[j] {
				length[at] = length[at+width+1] + 1
			} else {
				length[at] = max(length[at+width], length[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			pairs, i, j = append(pairs, [2]int{i, j}), i+1, j+1
		case length[at+width] >= length[at+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
