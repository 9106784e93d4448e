package published

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/floorcheck/floorcheck/canon"
)

// MaxSize is the size of the largest page that [Parse] reads, in bytes.
const MaxSize = 1 << 20

// Parse reads a claims page. It refuses whatever [canon.Parse] or [Schema]
// refuses, a repeated id, and a citation of a claim that the page lacks.
func Parse(text []byte) (*Page, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the page is larger than %d MiB", MaxSize>>20)
	}
	document, err := canon.Parse(text)
	if err != nil {
		return nil, err
	}
	if err := validate(document); err != nil {
		return nil, err
	}
	form, err := canon.Marshal(document)
	if err != nil {
		return nil, err
	}
	var page Page
	err = json.Unmarshal(form, &page)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // the schema takes 6.0 for 6
		return nil, fmt.Errorf("not a valid claims page: write %s without a decimal point or exponent", mismatch.Field)
	}
	if err != nil {
		return nil, fmt.Errorf("not a valid claims page: %w", err)
	}
	if err := errors.Join(distinct("shape", page.ShapeIDs()), distinct("claim", page.ClaimIDs()), page.checkCitations(), page.checkKnownFailures()); err != nil {
		return nil, err
	}
	return &page, nil
}

var compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	const name = "urn:floorcheck:floor-claims"
	document, err := canon.Parse(Schema())
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	return compiler.Compile(name)
})

func validate(document any) error {
	compiled, err := compiledSchema()
	if err != nil {
		return fmt.Errorf("the built-in schema is broken: %w", err)
	}
	err = compiled.Validate(document)
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	const shown = 5
	faults := rootCauses(invalid)
	slices.Sort(faults)
	if len(faults) > shown {
		faults = append(faults[:shown], fmt.Sprintf("and %d more", len(faults)-shown))
	}
	return fmt.Errorf("not a valid claims page: %s", strings.Join(faults, "; "))
}

func rootCauses(err *jsonschema.ValidationError) []string {
	if len(err.Causes) == 0 {
		return []string{fmt.Sprintf("%.300s", strings.Replace(err.Error(), "at '':", "at the top:", 1))}
	}
	var causes []string
	for _, cause := range err.Causes {
		causes = append(causes, rootCauses(cause)...)
	}
	return causes
}

func distinct(what string, ids []string) error {
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			return fmt.Errorf("the %s id %q is used twice", what, id)
		}
		seen[id] = true
	}
	return nil
}

var closingCitations = regexp.MustCompile(`(\s*\[\w+(\.\w+)+\])+\s*$`)

func (p *Page) checkCitations() error {
	for _, statement := range slices.Concat(p.PolicyStatements, p.ScopeNotes) {
		for id := range strings.FieldsSeq(strings.NewReplacer("[", " ", "]", " ").Replace(closingCitations.FindString(statement))) {
			if !p.Makes(id) {
				return fmt.Errorf("a statement cites [%s], which is not among the page's claims", id)
			}
		}
	}
	return nil
}
