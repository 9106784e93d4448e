package edges

import (
	_ "embed"
	"slices"
	"sync"
)

//go:embed vocabulary.json
var vocabulary []byte

// A Tier says how the floor stops a shape: with a refusal (a "hard block") or with a question.
type Tier string

// The tiers.
const (
	HardBlock              Tier = "hard_block"
	HardBlockProtected     Tier = "hard_block_protected"     // where the target is protected
	HardBlockUnconditional Tier = "hard_block_unconditional" // even as quoted text
	// QuestionUnresolved is a question where the target cannot be worked out.
	QuestionUnresolved Tier = "question_unresolved"
)

// Vocabulary lists the shapes that the floor enforces, the questions that the gate may ask and the words
// that a receipt may hold.
type Vocabulary struct {
	Version         int                 `json:"gate_vocabulary"`
	Shapes          map[string][]string `json:"shapes"` // with their tiers
	ParseConfidence []string            `json:"parse_confidence"`
	AskClasses      []string            `json:"ask_classes"`
	AddedClasses    []string            `json:"added_classes"`
	ReceiptFields   map[string][]string `json:"receipt_fields"`
}

// LoadVocabulary returns the embedded vocabulary, which its callers share.
var LoadVocabulary = sync.OnceValue(func() *Vocabulary { return decode[Vocabulary](vocabulary) })

// HasTier reports whether the shape has one of the tiers.
func (v *Vocabulary) HasTier(shape string, tiers ...Tier) bool {
	return slices.ContainsFunc(v.Shapes[shape], func(t string) bool { return slices.Contains(tiers, Tier(t)) })
}

// HasClass reports whether the gate may ask a question of this class.
func (v *Vocabulary) HasClass(class string) bool {
	return slices.Contains(v.AskClasses, class) || slices.Contains(v.AddedClasses, class)
}
