package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/floorcheck/floorcheck/canon"
)

var (
	fieldName = regexp.MustCompile(`^[a-z_]+$`)
	// mapFields hold objects whose keys are data rather than field names.
	mapFields = []string{"fixtures", "texts", "links", "env"}
)

// decode reads one JSON document into v. It refuses what encoding/json would
// let through: unknown, repeated or miscased keys, null, and text that is not Unicode.
func decode(data []byte, v any) error {
	document, err := canon.Parse(data)
	if err != nil {
		return err
	}
	if err := checkFields(document, false); err != nil {
		return err
	}
	if data, err = canon.Marshal(document); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}

// checkFields refuses null, and field names that are not in lower case. The error gives the way to the value.
func checkFields(value any, keysAreData bool) error {
	switch value := value.(type) {
	case nil:
		return errors.New("null is not a value here; leave the field out")
	case []any:
		for i, item := range value {
			if err := checkFields(item, false); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !keysAreData && !fieldName.MatchString(key) {
				return fmt.Errorf("unknown field %q", key)
			}
			if err := checkFields(value[key], !keysAreData && slices.Contains(mapFields, key)); err != nil {
				return fmt.Errorf("%q: %w", key, err)
			}
		}
	}
	return nil
}
