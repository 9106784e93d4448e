package harness

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/rawjson"
)

// An object is a JSON object read by exact key. A struct would match keys in any case, and so let
// "Command" hide the "command" that the agent runs.
type object struct{ rawjson.Object }

func parseObject(payload []byte) (object, error) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	if len(bytes.TrimSpace(payload)) == 0 {
		return object{}, errors.New("the hook payload is empty")
	}
	value, err := rawjson.Parse(payload)
	if err != nil {
		return object{}, fmt.Errorf("the hook payload is not valid JSON: %w", err)
	}
	if !value.IsObject() {
		return object{}, errors.New("the hook payload is not a JSON object")
	}
	return object{value.Object()}, nil
}

func (o object) has(key string) bool { return o.Get(key).Exists() }

func (o object) text(key string) string { return o.Get(key).Text() }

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
	v := o.Get(key)
	if !v.IsText() {
		return object{v.Object()}
	}
	if inner, err := parseObject([]byte(v.Text())); err == nil {
		return inner
	}
	return object{rawjson.Object{{Key: "input", Value: v}}}
}
