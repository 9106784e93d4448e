package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
)

var vocabularyKeys = []string{
	"added_classes", "ask_classes", "gate_vocabulary", "parse_confidence", "receipt_fields", "shapes",
}

// A Vocabulary holds the closed lists of words that a gate runs on. It is the
// second document in a gate, and lies outside the fingerprint.
type Vocabulary struct {
	Version int `json:"gate_vocabulary"`
	// Shapes maps each shape to the ids of its tiers.
	Shapes          map[string][]string `json:"shapes"`
	ParseConfidence []string            `json:"parse_confidence"`
	AskClasses      []string            `json:"ask_classes"`
	AddedClasses    []string            `json:"added_classes"`
	ReceiptFields   map[string][]string `json:"receipt_fields"`
}

// parseVocabulary reads a document whose syntax has been checked.
func parseVocabulary(text []byte) (*Vocabulary, error) {
	var v Vocabulary
	var keys map[string]any
	if err := cmp.Or(json.Unmarshal(text, &keys), exactKeys(keys, vocabularyKeys), json.Unmarshal(text, &v)); err != nil {
		return nil, fmt.Errorf("the embedded vocabulary is invalid: %w", err)
	}
	if v.Version != 1 {
		return nil, fmt.Errorf("the embedded vocabulary has version %d, and this floorcheck reads version 1", v.Version)
	}
	return &v, nil
}
