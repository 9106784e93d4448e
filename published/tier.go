package published

import (
	"regexp"
	"slices"
	"strings"
)

// tierClauses maps the wording of a clause to the id that a gate carries for it.
var tierClauses = []struct {
	id      string
	wording *regexp.Regexp
	usual   string
}{
	{"hard_block", regexp.MustCompile(`^hard block$`), "hard block"},
	{"hard_block_unconditional", regexp.MustCompile(`^hard block, unconditional$`), "hard block, unconditional"},
	{"hard_block_protected", regexp.MustCompile(`^hard block .*\bsystem or home location\b`), "hard block on a system or home location"},
	{"question_unresolved", regexp.MustCompile(`^operator question .*\bunresolvable\b`), "operator question for an unresolvable target"},
}

// reversal matches words that could turn a known clause into its opposite.
var reversal = regexp.MustCompile(`\b(no|not|never|unless|except|without)\b`)

// Tiers returns the id of each clause of the shape's tier: "hard_block",
// "hard_block_unconditional", "hard_block_protected" or "question_unresolved".
// A clause that is none of them comes back as "unknown: " and its text, which is
// no gate's tier.
func (s Shape) Tiers() []string {
	var ids []string
	for clause := range strings.SplitSeq(s.Tier, ";") {
		ids = append(ids, tierID(strings.Join(strings.Fields(clause), " ")))
	}
	return ids
}

// TierWording is the reverse of [Shape.Tiers]. An unknown id stays as it is.
func TierWording(ids []string) string {
	clauses := slices.Clone(ids)
	for _, known := range tierClauses {
		if i := slices.Index(ids, known.id); i >= 0 {
			clauses[i] = known.usual
		}
	}
	return strings.Join(clauses, "; ")
}

func tierID(clause string) string {
	for _, known := range tierClauses {
		if known.wording.MatchString(clause) && !reversal.MatchString(clause) {
			return known.id
		}
	}
	return "unknown: " + clause
}
