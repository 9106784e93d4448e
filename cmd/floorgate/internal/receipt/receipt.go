// Package receipt keeps the local record of decisions: one JSON line each, in closed vocabularies.
package receipt

import (
	"encoding/json"
	"errors"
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
	Escalated   bool      `json:"escalated,omitempty"`
	LiftedBy    string    `json:"lifted_by,omitempty"`
	Policy      string    `json:"policy,omitempty"` // the state of the policy file
	Confidence  string    `json:"parse_confidence,omitempty"`
	Harness     string    `json:"harness,omitempty"`
}

// line stamps a receipt and returns it as a line. It refuses a word that is not in the vocabulary.
func (r Receipt) line(now time.Time) ([]byte, error) {
	v, err := edges.LoadVocabulary()
	if err != nil {
		return nil, err
	}
	if err := r.check(v); err != nil {
		return nil, err
	}
	if r.Fingerprint, err = edges.Fingerprint(); err != nil {
		return nil, err
	}
	r.Version, r.Time = Version, now.UTC().Truncate(time.Second)
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

func (r Receipt) check(v *edges.Vocabulary) error {
	for field, value := range map[string]string{
		"layer": r.Layer, "rule": r.Rule, "verdict": r.Verdict, "lifted_by": r.LiftedBy, "policy": r.Policy, "harness": r.Harness,
	} {
		if value != "" && !slices.Contains(v.ReceiptFields[field], value) {
			return fmt.Errorf("the receipt's %s is not in the vocabulary", field)
		}
	}
	if r.Shape != "" && v.Shapes[r.Shape] == nil || r.Class != "" && !v.HasClass(r.Class) ||
		r.Confidence != "" && !slices.Contains(v.ParseConfidence, r.Confidence) {
		return errors.New("the receipt's shape, class or confidence is not in the vocabulary")
	}
	return nil
}
