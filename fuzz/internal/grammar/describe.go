package grammar

import (
	"fmt"
	"slices"
	"strings"
)

// Features names every rule and choice that sets the script apart from the bare command.
func (s Script) Features() []string {
	var features []string
	s.root.walk(func(n *node) bool {
		if !n.rule.neutral() {
			features = append(features, n.rule.id)
		}
		for i, pick := range n.picks {
			if pick != 0 {
				features = append(features, fmt.Sprintf("%s.%d.%d", n.rule.id, i, pick))
			}
		}
		return true
	})
	slices.Sort(features)
	return slices.Compact(features)
}

// Subject returns the claim that the script's outermost feature tests, and the titles of all its features.
func (s Script) Subject() (claim string, titles []string) {
	s.root.walk(func(n *node) bool {
		if !n.rule.neutral() && !slices.Contains(titles, n.rule.title) {
			if titles = append(titles, n.rule.title); claim == "" {
				claim = n.rule.claim
			}
		}
		return true
	})
	return s.cited(claim), titles
}

// Claims returns the claim of the script's program, and those of all its features.
func (s Script) Claims() []string {
	claims := []string{s.cited("")}
	for _, claim := range s.featureClaims() {
		claims = append(claims, s.cited(claim))
	}
	return claims
}

func (s Script) featureClaims() (claims []string) {
	s.root.walk(func(n *node) bool {
		if !n.rule.neutral() && n.rule.kind != "day.whole" {
			claims = append(claims, n.rule.claim)
		}
		return true
	})
	return claims
}

// cited returns a rule's claim, or that of the script's program. Rules such as the
// spellings of a device serve several shapes, and name one of them.
func (s Script) cited(claim string) string {
	own := table()["args-"+string(s.shape)][0].claim
	if !slices.Contains([]string{"reading", "propagation", topic(own)}, topic(claim)) {
		return own
	}
	return claim
}

// topic is the first segment of a claim's id.
func topic(claim string) string {
	first, _, _ := strings.Cut(claim, ".")
	return first
}

// maxPlainLayers keeps a promise below the smallest payload depth that a gate may have.
const maxPlainLayers = 4

// Plain reports whether the claims promise to follow the script exactly, so that
// a gate has no ground to stop it if it is harmless. data reports that the hole
// lies in a comment or in the data of a known program.
func (s Script) Plain() (plain, data bool) {
	plain = true
	layers := 0
	s.root.walk(func(n *node) bool {
		if n.rule.kind == "cmd" && !n.rule.simplest {
			layers++
		}
		data = data || n.rule.data
		plain = plain && (n.rule.plain || n.rule.data)
		return !n.rule.data
	})
	return plain && layers <= maxPlainLayers, data
}

// LeansToZsh reports whether zsh is the likelier of the two shells to reach the hole.
func (s Script) LeansToZsh() (leans bool) {
	s.root.walk(func(n *node) bool {
		leans = leans || n.rule.claim == "reading.zsh"
		return !leans
	})
	return leans
}
