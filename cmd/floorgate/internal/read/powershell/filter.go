package powershell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
)

// negations start the operators that test for what an item is not. Such a test may keep nearly all items.
const negations edges.Words = "-ne -not -cne -cnot -ine -inot !"

// picks reports whether a command of a pipeline keeps only some of the items, by a filter or by Where-Object.
func (r reader) picks(terms []term) bool {
	if name := rawtext.Program(terms[0].text); r.known().Cmdlets.WhereObject.Has(name) && !strings.HasPrefix(name, "sort") {
		r.spend(len(r.text) / bytesPerStep)
		text := strings.ToLower(r.text)
		return !negations.Any(func(operator string) bool { return strings.Contains(text, operator) })
	}
	for i, t := range terms[:len(terms)-1] {
		if t.kind == parameter && edges.Words("filter include").Has(r.known().ValuedParameters.Name(t.text)) {
			return strings.Trim(terms[i+1].text, "*.") != ""
		}
	}
	return false
}
