package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// Lines passes each line that is not blank through a function, and keeps the lines' numbers.
func Lines(text []byte, redact func(line []byte) []byte) (redacted []byte) {
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte(byteOrderMark))) {
		if len(bytes.TrimSpace(line)) > 0 {
			line = redact(bytes.TrimSuffix(line, []byte("\n")))
		}
		redacted = append(append(redacted, bytes.TrimSuffix(line, []byte("\n"))...), '\n')
	}
	return redacted
}

// BadReceipt returns a line that is outside the page's vocabularies for the same reason, and holds no value that is.
func (r *Redactor) BadReceipt(line []byte, page *published.Page) []byte {
	value, _ := canon.Parse(line)
	fields, ok := value.(map[string]any)
	if !ok {
		return []byte("?")
	}
	redacted := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		alone := map[string]any{"version": 1, "time": "2000-01-01T00:00:00Z", "fingerprint": "sha256:" + strings.Repeat("0", 64)}
		alone[key] = fields[key]
		trial, _ := json.Marshal(alone) // it holds only what was decoded
		switch _, err := verify.ParseReceipt(trial, page); {
		case err == nil:
			redacted[key] = fields[key]
		case schema.ShowKey(key) == key:
			redacted[key] = hidden
		default:
			redacted[r.standIn(key)] = hidden
		}
	}
	text, _ := json.Marshal(redacted)
	return text
}
