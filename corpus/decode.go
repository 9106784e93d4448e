package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"
)

const maxJSONDepth = 8

var (
	fieldName = regexp.MustCompile(`^[a-z_]+$`)
	// mapFields hold objects whose keys are data rather than field names.
	mapFields = []string{"fixtures", "links", "env"}
)

// decode reads one JSON document into v. It refuses what encoding/json would
// let through: unknown, repeated or miscased keys, null, and text that is not UTF-8.
func decode(data []byte, v any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return errors.New("not UTF-8 text; save the file as UTF-8")
	}
	if err := checkSyntax(data); err != nil {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(v)
}

func checkSyntax(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	err := checkValue(dec, false, 0)
	if errors.Is(err, io.EOF) {
		err = errors.New("the JSON document is empty or cut short")
	}
	if err == nil && len(bytes.TrimSpace(data[dec.InputOffset():])) > 0 {
		err = errors.New("text after the JSON document")
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:dec.InputOffset()], []byte("\n")), err)
	}
	return nil
}

func checkValue(dec *json.Decoder, isMap bool, depth int) error {
	token, err := dec.Token()
	switch {
	case err != nil:
		return err
	case token == nil:
		return errors.New("null is not a value here; leave the field out")
	case depth > maxJSONDepth:
		return errors.New("nested too deeply")
	case token == json.Delim('{'):
		err = checkMembers(dec, isMap, depth)
	case token == json.Delim('['):
		for err == nil && dec.More() {
			err = checkValue(dec, false, depth+1)
		}
	default:
		return nil
	}
	if err == nil {
		_, err = dec.Token()
	}
	return err
}

func checkMembers(dec *json.Decoder, isMap bool, depth int) error {
	seen := map[string]bool{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else as a key
		if seen[key] {
			return fmt.Errorf("key %q is repeated", key)
		}
		if !isMap && !fieldName.MatchString(key) {
			return fmt.Errorf("unknown field %q", key)
		}
		seen[key] = true
		if err := checkValue(dec, !isMap && slices.Contains(mapFields, key), depth+1); err != nil {
			return err
		}
	}
	return nil
}
