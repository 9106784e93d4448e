package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"howett.net/plist"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// Settings redacts a file that an agent reads. A file with a mistake keeps that mistake, on its line.
func (r *Redactor) Settings(text []byte, how agents.Reading) []byte {
	switch {
	case how.Extension == ".toml":
		return r.toml(text)
	case how.Extension == ".plist":
		return r.propertyList(text)
	case how.Use == agents.AsState:
		return r.json(withoutHistory(text))
	}
	return r.json(text)
}

// Rehash makes each record of these hooks, such as Codex's trust in one, fit the hook once it is redacted. Call it
// after every [Redactor.Keep].
func (r *Redactor) Rehash(s *agents.Settings) {
	for _, h := range s.Hooks {
		if before, after := s.Digests(h, r.value); before != after {
			r.digests[before] = after
		}
	}
}

// value redacts what some keys lead to.
func (r *Redactor) value(keys []string, value any) any {
	switch v := value.(type) {
	case nil, bool:
		return v
	case string:
		return r.text(keys, v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.value(keys, item)
		}
		return list
	case map[string]any:
		members := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			inner := append(keys, key)
			members[r.key(inner)] = r.value(inner, v[key])
		}
		return members
	}
	if agents.NeedOf(keys) == agents.NeedsAll {
		return value
	}
	return otherOfItsType(value)
}

var digits = regexp.MustCompile(`\d*[2-9]\d*|\d*1\d+|0+1`)

// otherOfItsType keeps zero and one, a number's sign, and whether it is whole.
func otherOfItsType(value any) any {
	switch v := value.(type) {
	case json.Number:
		return json.Number(digits.ReplaceAllString(string(v), "2"))
	case int64:
		return min(max(v, -2), 2)
	case uint64:
		return min(v, 2)
	case float64:
		return min(max(v, -2), 2)
	case []byte:
		return []byte{}
	}
	return time.Unix(0, 0).UTC()
}

func (r *Redactor) key(keys []string) string {
	switch key := keys[len(keys)-1]; agents.NeedOfKey(keys) {
	case agents.NeedsAll:
		return key
	case agents.NeedsWords:
		return r.Words(key)
	default:
		return r.standIn(key) + marks(key)
	}
}

var digest = regexp.MustCompile(`^(sha256:)?[0-9a-f]{64}$`)

func (r *Redactor) text(keys []string, text string) string {
	switch need := agents.NeedOf(keys); {
	case need == agents.NeedsAll:
		return text
	case need == agents.NeedsWords:
		return r.Words(text)
	case need == agents.NeedsVariable:
		return r.variable(text)
	case need == agents.NeedsDigest && r.digests[text] != "":
		return r.digests[text]
	case need == agents.NeedsDigest && digest.MatchString(text):
		return text
	case need == agents.NeedsTOML:
		return r.encodedTOML(text)
	}
	return opaque(text)
}

func (r *Redactor) encodedTOML(encoded string) string {
	text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if at, bad := errors.AsType[base64.CorruptInputError](err); bad {
		return strings.Repeat("A", int(at)) + "?"
	}
	if len(text) == 0 {
		return ""
	}
	return base64.StdEncoding.EncodeToString(append(r.toml(text), '\n'))
}

// BadLine returns text that no parser accepts, on a given line.
func BadLine(line int) []byte { return []byte(strings.Repeat("\n", max(line-1, 0)) + "?\n") }

func (r *Redactor) toml(text []byte) []byte {
	if agents.TooNested(text) {
		return bytes.Repeat([]byte("["), len(text))
	}
	doc := map[string]any{}
	err := toml.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &doc)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return BadLine(line)
	}
	if err != nil {
		return []byte("twice = 0\ntwice = 0\n")
	}
	redacted, _ := toml.Marshal(r.value(nil, doc)) // it holds only what was decoded
	return redacted
}

func (r *Redactor) propertyList(text []byte) (redacted []byte) {
	defer func() {
		if recover() != nil { // the library lets a runtime error through on some damaged files
			redacted = BadLine(1)
		}
	}()
	var doc map[string]any
	if _, err := plist.Unmarshal(text, &doc); err != nil || doc == nil {
		return BadLine(1)
	}
	redacted, _ = plist.MarshalIndent(r.value(nil, doc), plist.XMLFormat, "\t") // it holds only what was decoded
	return redacted
}
