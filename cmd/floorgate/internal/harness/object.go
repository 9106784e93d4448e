package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// An object is a JSON object read by exact key. A struct would match keys in any case, and so let
// "Command" hide the "command" that the agent runs.
type object map[string]any

func parseObject(payload []byte) (object, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	if len(bytes.TrimSpace(payload)) == 0 {
		return nil, errors.New("the hook payload is empty")
	}
	var value any
	d := json.NewDecoder(bytes.NewReader(payload))
	d.UseNumber() // a number that no float holds is still valid
	if err := d.Decode(&value); err != nil {
		return nil, fmt.Errorf("the hook payload is not valid JSON: %w", err)
	}
	if len(bytes.TrimSpace(payload[d.InputOffset():])) > 0 {
		return nil, errors.New("the hook payload is not valid JSON: text follows the object")
	}
	top, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("the hook payload is not a JSON object")
	}
	return top, nil
}

func (o object) has(key string) bool {
	_, ok := o[key]
	return ok
}

func (o object) text(key string) string {
	s, _ := o[key].(string)
	return s
}

// texts returns those of the keys' values that are text.
func (o object) texts(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		if s := o.text(key); s != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

func (o object) list(key string) []string {
	items, _ := o[key].([]any)
	var texts []string
	for _, item := range items {
		if s, ok := item.(string); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// object also accepts an object that was sent as JSON text. Other text, such as a patch, is its "input".
func (o object) object(key string) object {
	if text, ok := o[key].(string); ok {
		if inner, err := parseObject([]byte(text)); err == nil {
			return inner
		}
		return object{"input": text}
	}
	inner, _ := o[key].(map[string]any)
	return inner
}
