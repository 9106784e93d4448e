package corpus

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func compileSchema(t *testing.T, location string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(location)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validate(schema *jsonschema.Schema, data []byte) error {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(doc)
}

func TestFilesFitTheSchema(t *testing.T) {
	for pattern, location := range map[string]string{
		"vectors/*.json": "schema.json",
		"fixtures.json":  "schema.json#/$defs/fixtures_file",
	} {
		schema := compileSchema(t, location)
		names, err := fs.Glob(embedded, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("Glob(%s) = %v, %v", pattern, names, err)
		}
		for _, name := range names {
			data, err := embedded.ReadFile(name)
			if err == nil {
				err = validate(schema, data)
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestSchemaAndLoaderShareVocabularies(t *testing.T) {
	data, err := os.ReadFile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Defs map[string]struct{ Enum []string } `json:"$defs"`
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][]string{
		"verdict": {string(Pass), string(Ask), string(Deny)},
		"tool":    tools, "mode": modes, "shape": shapes, "parse_confidence": confidences, "class": classes,
	} {
		if diff := cmp.Diff(want, schema.Defs[name].Enum); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSchemaRefusesWhatItCanExpress(t *testing.T) {
	schema := compileSchema(t, "schema.json")
	if err := validate(schema, []byte(sample)); err != nil {
		t.Fatal(err)
	}
	for _, f := range faults {
		if f.inSchema && validate(schema, f.apply(t)) == nil {
			t.Errorf("the schema accepts %s", f.name)
		}
	}
}
