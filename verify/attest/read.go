package attest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	testresult "github.com/in-toto/attestation/go/predicates/test_result/v0"
	intoto "github.com/in-toto/attestation/go/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"
)

// A Statement is what an attestation says about its subjects.
type Statement struct {
	// Type is the predicate type.
	Type string
	// Understood is false for a type that this package cannot judge, such as a bill of materials.
	Understood bool
	// Failure is set if the statement says that its subjects failed.
	Failure error
	// Check is set if floorcheck wrote the statement.
	Check *Check
	// Source is where SLSA provenance says that the subjects were built from.
	Source Source
}

// A Check is floorcheck's own part of a statement.
type Check struct {
	Conditions
	// Page, Corpus and Checker are digests, as "sha256:<hex>".
	Page, Corpus, Checker string
	// Warned names the tests that held with a warning.
	Warned []string
}

// The in-toto specification tells readers to ignore the fields that they do not know.
var lenient = protojson.UnmarshalOptions{DiscardUnknown: true}

// Parse reads an in-toto statement. It does not look at the subjects, which the check of the signature does.
func Parse(text []byte) (Statement, error) {
	var raw intoto.Statement
	if err := lenient.Unmarshal(text, &raw); err != nil {
		return Statement{}, fmt.Errorf("not an in-toto statement: %w", err)
	}
	s := Statement{Type: raw.GetPredicateType(), Understood: true}
	var err error
	switch s.Type {
	case TestResult:
		err = s.readTests(raw.GetPredicate())
	case "https://slsa.dev/provenance/v1":
		s.Source = sourceOfV1(raw.GetPredicate())
	case "https://slsa.dev/provenance/v0.2":
		s.Source = sourceOfV02(raw.GetPredicate())
	case "https://slsa.dev/verification_summary/v1":
		if result := at(raw.GetPredicate(), "verificationResult").GetStringValue(); result != passed {
			s.Failure = fmt.Errorf("the statement says that a verification had the result %.40q", result)
		}
	case "https://sigstore.dev/cosign/sign/v1", "https://in-toto.io/attestation/release/v0.1", "https://in-toto.io/attestation/release/v0.2":
		// These say only that the signer stands behind the subjects.
	default:
		s.Understood = false
	}
	return s, err
}

func (s *Statement) readTests(predicate *structpb.Struct) error {
	var tests testresult.TestResult
	text, err := protojson.Marshal(predicate)
	if err = cmp.Or(err, lenient.Unmarshal(text, &tests)); err != nil {
		return fmt.Errorf("the test result is malformed: %w", err)
	}
	if !slices.Contains([]string{passed, warned, failed}, tests.GetResult()) {
		return fmt.Errorf("the test result is %.40q, which is none of PASSED, WARNED and FAILED", tests.GetResult())
	}
	if s.Check, err = readCheck(&tests); err != nil {
		return err
	}
	switch names := tests.GetFailedTests(); {
	case s.Check != nil && s.Check.Scope == Incomplete && slices.Equal(names, []string{scopeTest(Incomplete)}):
		// The check failed to finish, which says nothing against the gate.
	case len(names) > 0:
		s.Failure = fmt.Errorf("the statement says that these tests FAILED: %s", someOf(names))
	case tests.GetResult() == failed:
		s.Failure = errors.New("the statement says that its tests FAILED")
	}
	return nil
}

// readCheck returns nil for the test result of another tool.
func readCheck(tests *testresult.TestResult) (*Check, error) {
	byName := map[string]*intoto.ResourceDescriptor{}
	for _, d := range tests.GetConfiguration() {
		byName[d.GetName()] = d
	}
	digest := func(name string) string {
		if hex := byName[name].GetDigest()["sha256"]; hex != "" {
			return "sha256:" + hex
		}
		return ""
	}
	if byName[nameChecker] == nil {
		return nil, nil
	}
	c := &Check{Page: digest(namePage), Corpus: digest(nameCorpus), Checker: digest(nameChecker), Warned: tests.GetWarnedTests()}
	text, err := protojson.Marshal(byName[nameChecker].GetAnnotations())
	if err = cmp.Or(err, json.Unmarshal(text, &c.Conditions)); err != nil {
		return nil, fmt.Errorf("the statement's annotations of floorcheck are malformed: %w", err)
	}
	return c, nil
}

// ErrNotWhole means that a statement says nothing against a gate, and too little for it.
var ErrNotWhole = errors.New("the statement is no whole check")

// WholePass returns nil only if floorcheck ran the subject, held it to all of a page, and found no failure.
// That page must have the given digest, unless the digest is empty.
func (s Statement) WholePass(page string) error {
	switch c := s.Check; {
	case s.Failure != nil:
		return s.Failure
	case c == nil:
		return fmt.Errorf("%w: floorcheck did not write it, and its type is %s", ErrNotWhole, s.Type)
	case c.Scope == Static:
		return fmt.Errorf("%w: it is static, so the gate was never run", ErrNotWhole)
	case c.Scope == Incomplete:
		return fmt.Errorf("%w: the check could not be finished", ErrNotWhole)
	case c.Scope != Whole || c.Page == "" || c.Corpus == "":
		return fmt.Errorf("%w: 'floorcheck %.40s' put only a sample or a part of the tests to these bytes", ErrNotWhole, c.Command)
	case page != "" && c.Page != page:
		return fmt.Errorf("the statement is about another page: it names %s, and this page is %s", c.Page, page)
	}
	return nil
}

func someOf(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
