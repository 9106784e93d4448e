package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// An object is a JSON object that is read by exact key. A struct would match keys in any case, and so let
// "Command" hide the "command" that the agent runs. Of two equal keys the last counts, as in JavaScript.
type object map[string]json.RawMessage

func parseObject(payload []byte) (object, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	if len(bytes.TrimSpace(payload)) == 0 {
		return nil, errors.New("the hook payload is empty")
	}
	var o object
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(payload, &o)); ok {
		return nil, fmt.Errorf("the hook payload is not valid JSON: %w", err)
	}
	if o == nil {
		return nil, errors.New("the hook payload is not a JSON object")
	}
	return o, nil
}

// field returns a key's value, or the zero value if it is absent or of another type.
func field[T any](o object, key string) (value T) {
	if raw, ok := o[key]; ok {
		_ = json.Unmarshal(raw, &value)
	}
	return value
}

func (o object) has(key string) bool { return o[key] != nil }

func (o object) isText(key string) bool { return bytes.HasPrefix(o[key], []byte(`"`)) }

func (o object) text(key string) string { return field[string](o, key) }

// texts returns those of the keys' values that are text and not empty.
func (o object) texts(keys ...string) (texts []string) {
	for _, key := range keys {
		if text := o.text(key); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// list returns the texts in an array.
func (o object) list(key string) (texts []string) {
	for _, item := range field[[]any](o, key) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// arguments returns a tool's arguments: an object, or an object that was sent as JSON text. Any other
// text, such as a patch, becomes the argument "input".
func (o object) arguments(key string) object {
	if !o.isText(key) {
		return field[object](o, key)
	}
	if inner, err := parseObject([]byte(o.text(key))); err == nil {
		return inner
	}
	return object{"input": o[key]}
}
