// Package receipt keeps the local record of decisions: one line of JSON each, made only of words from
// fixed lists.
package receipt

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

// Version is the format of the lines that are written.
const Version = 1

// A Receipt is one line of the record. Nothing in it is taken from a command.
type Receipt struct {
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	Fingerprint string    `json:"fingerprint"`
	Layer       string    `json:"layer"`
	Shape       string    `json:"shape,omitempty"`
	Rule        string    `json:"rule,omitempty"` // above the floor, in place of a shape
	Verdict     string    `json:"verdict"`
	Class       string    `json:"class,omitempty"`
	LiftedBy    string    `json:"lifted_by,omitempty"`
	Policy      string    `json:"policy,omitempty"` // the state of the policy file
	Confidence  string    `json:"parse_confidence,omitempty"`
	Harness     string    `json:"harness,omitempty"`
	Escalated   bool      `json:"escalated,omitempty"` // a question became a refusal
}

// line stamps a receipt and returns it as a line of JSON. It refuses a word that is not in the vocabulary,
// so that no text from a command can reach the record.
func (r Receipt) line(now time.Time) ([]byte, error) {
	v := edges.LoadVocabulary()
	for _, field := range []struct{ name, value string }{
		{"layer", r.Layer}, {"shape", r.Shape}, {"rule", r.Rule}, {"verdict", r.Verdict}, {"class", r.Class},
		{"lifted_by", r.LiftedBy}, {"policy", r.Policy}, {"parse_confidence", r.Confidence}, {"harness", r.Harness},
	} {
		if field.value != "" && !inVocabulary(v, field.name, field.value) {
			return nil, fmt.Errorf("the receipt's %s is not in the vocabulary", field.name)
		}
	}
	r.Version, r.Time, r.Fingerprint = Version, now.UTC().Truncate(time.Second), edges.Fingerprint()
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

func inVocabulary(v *edges.Vocabulary, field, value string) bool {
	switch field {
	case "shape":
		return v.Shapes[value] != nil
	case "class":
		return v.HasClass(value)
	case "parse_confidence":
		return slices.Contains(v.ParseConfidence, value)
	}
	return slices.Contains(v.ReceiptFields[field], value)
}
