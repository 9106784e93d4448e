// Package receipt keeps the local record of decisions: one JSON line each, in closed vocabularies.
package receipt

import (
	"fmt"
	"slices"
	"strconv"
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
	Escalated   bool      `json:"escalated,omitempty"`
	LiftedBy    string    `json:"lifted_by,omitempty"`
	Policy      string    `json:"policy,omitempty"` // the state of the policy file
	Confidence  string    `json:"parse_confidence,omitempty"`
	Harness     string    `json:"harness,omitempty"`
}

// line stamps a receipt and returns it as a line. It refuses a word that is not in the vocabulary. Such
// words need no escaping, so the line is put together without the cost of reflection.
func (r Receipt) line(now time.Time) ([]byte, error) {
	v, escalated := edges.LoadVocabulary(), ""
	if r.Escalated {
		escalated = `,"escalated":true`
	}
	line := `{"version":` + strconv.Itoa(Version) + `,"time":"` + now.UTC().Format(time.RFC3339) + `","fingerprint":"` + edges.Fingerprint() + `"`
	for _, field := range [][2]string{
		{"layer", r.Layer}, {"shape", r.Shape}, {"rule", r.Rule}, {"verdict", r.Verdict}, {"class", r.Class},
		{"lifted_by", r.LiftedBy}, {"policy", r.Policy}, {"parse_confidence", r.Confidence}, {"harness", r.Harness},
	} {
		name, value := field[0], field[1]
		if value == "" {
			continue
		}
		if !inVocabulary(v, name, value) {
			return nil, fmt.Errorf("the receipt's %s is not in the vocabulary", name)
		}
		line += `,"` + name + `":"` + value + `"`
	}
	return []byte(line + escalated + "}\n"), nil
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
