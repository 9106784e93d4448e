package harness

import (
	"bytes"
	"errors"
	"fmt"
	"maps"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/rawjson"
)

// An object is a JSON object read by exact key. A struct would match keys in any case, and so let
// "Command" hide the "command" that the agent runs.
type object map[string]rawjson.Value

func parseObject(payload []byte) (object, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	if len(bytes.TrimSpace(payload)) == 0 {
		return nil, errors.New("the hook payload is empty")
	}
	value, err := rawjson.Parse(payload)
	if err != nil {
		return nil, fmt.Errorf("the hook payload is not valid JSON: %w", err)
	}
	if !value.IsObject() {
		return nil, errors.New("the hook payload is not a JSON object")
	}
	return maps.Collect(value.Members()), nil
}

func (o object) has(key string) bool {
	_, ok := o[key]
	return ok
}

func (o object) text(key string) string { return o[key].Text() }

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

// object also accepts an object that was sent as JSON text. Other text, such as a patch, is its "input".
func (o object) object(key string) object {
	if !o[key].IsText() {
		return maps.Collect(o[key].Members())
	}
	if inner, err := parseObject([]byte(o.text(key))); err == nil {
		return inner
	}
	return object{"input": o[key]}
}
