package shell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

// Inline code that loops over a list is walked once for each element. All of its loops advance together.
type loops struct {
	round   int
	longest int // of the lists so far
	bound   int // the index of the name that a method such as each has given its value
}

// nextRound reports whether an element is left. The further rounds get a small part of the budget.
func (w *codeWalk) nextRound() bool {
	if w.round++; w.round >= w.longest || w.round*len(w.tokens) > w.r.Budgets.Steps/16 {
		return false
	}
	w.r.spend(len(w.tokens))
	return true
}

// loop reports whether the name at an index is the variable of a loop over a known list, and gives it its value.
func (w *codeWalk) loop(i int) bool {
	switch name := w.textAt(i); {
	case i > 0 && i == w.bound:
		return true
	case edges.Words("forEach each").Has(name) && w.textAt(i-1) == ".":
		at := i + 1
		for at < i+3 && edges.Words("( { | do").Has(w.textAt(at)) {
			at++
		}
		if w.bind(w.textAt(at), w.receiver(i-1)) {
			w.bound = at
		}
	case w.code.isJavaScript() && w.textAt(i+1) == "of", !w.code.isJavaScript() && w.textAt(i-1) == "for" && w.textAt(i+1) == "in":
		inner := *w
		inner.at = i + 2
		list := inner.expression()
		return (strings.Contains(":)];\n", w.textAt(inner.at)) || w.textAt(inner.at) == "do") && w.bind(name, list)
	}
	return false
}

// comprehension reads the loop that follows the call which starts here, as in [rmtree(d) for d in folders].
func (w *codeWalk) comprehension() {
	if end := w.closing(w.at); w.code.isPython() && w.textAt(end+1) == "for" && !w.loop(end+2) {
		delete(w.variables, w.textAt(end+2))
	}
}

// bind gives a variable this round's element, and reports whether the value is a list that has any.
func (w *codeWalk) bind(name, value string) bool {
	list := elements(value)
	if w.r.spendOn(value); !strings.HasPrefix(value, listMark) || len(list) == 0 {
		return false
	}
	w.variables[name], w.longest = list[min(w.round, len(list)-1)], max(w.longest, len(list))
	return true
}
