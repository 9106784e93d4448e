package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The operators with which a test picks a few items, and those with which it may keep nearly all.
const (
	comparisons edges.Words = "-eq -ieq -ceq -like -ilike -clike -match -imatch -cmatch -in -contains -lt -le -gt -ge"
	negations   edges.Words = "-ne -ine -cne -not -notlike -notmatch -notin -notcontains !"
)

// picks reports whether a command of a pipeline keeps only some of the items, by -Include or by Where-Object. One that
// names git's folder may keep that, so it does not count.
func (r reader) picks(terms []term) bool {
	isWhere := r.known().Cmdlets.WhereObject.Has(rawtext.Program(terms[0].text))
	if !isWhere && !slices.ContainsFunc(terms, func(t term) bool { return t.kind == parameter && r.known().ValuedParameters.Name(t.text) == "include" }) {
		return false
	}
	texts := r.textsIn(terms)
	return !slices.ContainsFunc(texts, func(text string) bool { return negations.Has(text) || strings.HasSuffix(text, ".git") }) &&
		(!isWhere || slices.ContainsFunc(texts, comparisons.Has))
}

// textsIn returns the text of each term in lower case, also of those in blocks and groups.
func (r reader) textsIn(terms []term) (texts []string) {
	r = r.deeper()
	for _, t := range terms {
		texts = append(append(texts, strings.ToLower(t.text)), r.textsIn(t.parts)...)
		for _, p := range t.body {
			for _, s := range p.stages {
				texts = append(texts, r.textsIn(s.terms)...)
			}
		}
	}
	return texts
}

// isFiltered reports whether a target stands for all entries of a folder, of which the pipeline keeps only some.
func (r reader) isFiltered(target string) bool {
	return r.picking && strings.Trim(path.Base(target), word.Star+word.StarDot) == "" && !strings.Contains(strings.ToLower(target), "/.git/")
}

// listsAll reports whether a command of a pipeline is a Get-ChildItem with only switches and at most one folder.
func (r reader) listsAll(terms []term) bool {
	values := 0
	for _, t := range terms[1:] {
		switch {
		case t.kind == parameter:
			if edges.Words("filter include").Has(r.known().ValuedParameters.Name(t.text)) {
				return false
			}
		case t.kind == literal && (t.text == "*" || !word.IsGlob(word.Pattern(t.text))):
			values++
		default:
			return false
		}
	}
	return values <= 1 && r.known().Cmdlets.GetChildItem.Has(rawtext.Program(terms[0].text))
}

// nameFilter returns the glob for the names that the -Filter of a listing lets through.
func nameFilter(filter []string) string {
	if len(filter) != 1 || !word.Exact(filter[0]) || strings.Trim(filter[0], "*.") == "" || strings.ContainsAny(filter[0], `/\?[~`) {
		return word.StarDot
	}
	if rest, ok := strings.CutPrefix(filter[0], "*"); ok {
		return word.StarDot + word.Pattern(rest)
	}
	return word.Pattern(filter[0])
}
