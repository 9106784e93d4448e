package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/corpus"
)

const edgesFile = "../edges/edges.json"

// A mutant is a JSON value with one thing changed.
type mutant struct {
	name  string
	hints []string // the keys that lead to the change, and the entry
	value any
}

// mutate returns every way to change one value: each entry of a list taken out, each other string replaced, and
// each number moved up and down. Path names the value, and hints says what leads to it.
func mutate(path string, hints []string, value any) (mutants []mutant) {
	switch v := value.(type) {
	case float64:
		step := 1.0
		if strings.Contains(path, ".budgets.") { // the price of a step is in the code, so one step means nothing
			step = v / 4
		}
		for _, n := range []float64{v - step, v + step} {
			mutants = append(mutants, mutant{fmt.Sprintf("%s = %v", path, n), hints, n})
		}
	case string:
		mutants = append(mutants, mutant{path + " changed", append(hints, v), "changed"})
	case []any:
		for i, item := range v {
			if entry, ok := item.(string); ok {
				mutants = append(mutants, mutant{path + " without " + entry, append(slices.Clip(hints), entry), slices.Delete(slices.Clone(v), i, i+1)})
				continue
			}
			for _, m := range mutate(fmt.Sprint(path, ".", i), hints, item) {
				m.value = slices.Replace(slices.Clone(v), i, i+1, m.value)
				mutants = append(mutants, m)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			inner := mutate(strings.TrimPrefix(path+"."+key, "."), append(slices.Clip(hints), key), v[key])
			if len(inner) == 0 {
				changed := maps.Clone(v)
				delete(changed, key)
				mutants = append(mutants, mutant{path + " without " + key, []string{key}, changed})
			}
			for _, m := range inner {
				changed := maps.Clone(v)
				changed[key] = m.value
				mutants = append(mutants, mutant{m.name, m.hints, changed})
			}
		}
	}
	return mutants
}

func edgeMutants() []mutant {
	var doc any
	if err := json.Unmarshal(must(os.ReadFile(edgesFile)), &doc); err != nil {
		panic(err)
	}
	return mutate("", nil, doc)
}

// likelyFirst orders the vectors by how many of the last hints they mention. It only saves time. Long commands
// are costly, so they are kept for the numbers.
func likelyFirst(m mutant) []*corpus.Vector {
	var stems []string
	for _, hint := range m.hints[max(0, len(m.hints)-3):] {
		stem, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(hint), "[", "*"), "*")
		stems = append(stems, stem)
	}
	var byMentions [4][]*corpus.Vector
	for i, text := range slices.Backward(searchable()) {
		v, missing := &written()[i], 0
		if strings.Contains(v.Command, "{{repeat") && (v.Family != "edges" || !strings.Contains(m.name, " = ")) {
			continue
		}
		for _, stem := range stems {
			if !strings.Contains(text, stem) {
				missing++
			}
		}
		byMentions[missing] = append(byMentions[missing], v)
	}
	return slices.Concat(byMentions[:]...)
}

var searchable = sync.OnceValue(func() (texts []string) {
	for _, v := range written() {
		texts = append(texts, strings.ToLower(v.Command+" "+v.Reason))
	}
	return texts
})

// failsAVector reports whether some vector holds for the real edges and fails for the changed ones.
func failsAVector(changed *edges.Edges, m mutant) bool {
	return slices.ContainsFunc(likelyFirst(m), func(v *corpus.Vector) bool {
		return fault(*v, decideVector(changed, *v)) != "" && fault(*v, decideVector(realEdges(), *v)) == ""
	})
}

func TestEveryEdgeDecidesAVerdict(t *testing.T) {
	t.Parallel()
	mutants, killed := edgeMutants(), 0
	fingerprints := map[string]bool{edges.Fingerprint(): true}
	for _, m := range mutants {
		text := must(json.Marshal(m.value))
		fingerprint := edges.FingerprintOf(text)
		if fingerprints[fingerprint] {
			t.Errorf("%s: the fingerprint is not new", m.name)
		}
		fingerprints[fingerprint] = true
		if failsAVector(edges.Parse(text), m) {
			killed++
		} else {
			t.Errorf("%s: no vector fails. Add one to corpus/vectors/edges.json, or drop the value.", m.name)
		}
	}
	t.Logf("%d of %d changed edges fail a vector", killed, len(mutants))
}
