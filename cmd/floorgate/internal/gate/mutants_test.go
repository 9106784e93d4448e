package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/corpus"
)

const edgesFile = "../edges/edges.json"

// A mutant is a JSON value with one thing changed.
type mutant struct {
	name  string
	hint  string // text that a vector about the change probably holds
	value any
}

// mutate returns every way to change one value: each entry of a table, a list or a map taken out, and each
// number moved by one.
func mutate(path string, value any) (mutants []mutant) {
	switch v := value.(type) {
	case float64:
		for _, n := range []float64{v - 1, v + 1} {
			mutants = append(mutants, mutant{fmt.Sprintf("%s = %v", path, n), "", n})
		}
	case string:
		entries := strings.Fields(v)
		for i, entry := range entries {
			rest := strings.Join(slices.Delete(slices.Clone(entries), i, i+1), " ")
			if rest == "" {
				rest = "changed"
			}
			mutants = append(mutants, mutant{path + " without " + entry, entry, rest})
		}
	case []any:
		for i, item := range v {
			mutants = append(mutants, mutant{fmt.Sprint(path, " without ", item), fmt.Sprint(item), slices.Delete(slices.Clone(v), i, i+1)})
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			inner := mutate(strings.TrimPrefix(path+"."+key, "."), v[key])
			if len(inner) == 0 {
				changed := maps.Clone(v)
				delete(changed, key)
				mutants = append(mutants, mutant{path + " without " + key, key, changed})
			}
			for _, m := range inner {
				changed := maps.Clone(v)
				changed[key] = m.value
				if m.hint == "" || !strings.ContainsAny(m.hint[:1], "-/") && strings.Contains(path, "wrappers") && key != "traits" {
					m.hint = key
				}
				mutants = append(mutants, mutant{m.name, m.hint, changed})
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
	return mutate("", doc)
}

// killer returns a vector that holds for the real edges and fails for the changed ones.
func killer(changed *edges.Edges, hint string) (corpus.Vector, bool) {
	stem, _, _ := strings.Cut(strings.ReplaceAll(hint, "[", "*"), "*")
	for _, likely := range []bool{true, false} {
		for _, v := range slices.Backward(written()) {
			if strings.Contains(v.Command, stem) != likely || strings.Contains(v.Command, "{{repeat") && v.Family != "edges" {
				continue
			}
			if fault(v, decideVector(changed, v)) != "" && fault(v, decideVector(realEdges(), v)) == "" {
				return v, true
			}
		}
	}
	return corpus.Vector{}, false
}

func TestEveryEdgeDecidesAVerdict(t *testing.T) {
	t.Parallel()
	mutants, killed := edgeMutants(), 0
	fingerprints := map[string]bool{edges.Fingerprint(): true}
	for _, m := range mutants {
		text := string(must(json.Marshal(m.value)))
		fingerprint := edges.FingerprintOf(text)
		if fingerprints[fingerprint] {
			t.Errorf("%s: the fingerprint is not new", m.name)
		}
		fingerprints[fingerprint] = true
		if _, ok := killer(edges.Parse(text), m.hint); ok {
			killed++
		} else {
			t.Errorf("%s: no vector fails. Add one to corpus/vectors/edges.json, or drop the value.", m.name)
		}
	}
	t.Logf("%d of %d changed edges fail a vector", killed, len(mutants))
}
