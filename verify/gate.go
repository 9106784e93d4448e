package verify

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/floorcheck/floorcheck/verify/internal/executable"
)

// MaxBinary is the size of the largest binary that [ReadGate] reads, in bytes.
const MaxBinary = 512 << 20

// ErrNoEdges reports a file that carries no edges, such as somebody else's
// program. A damaged or ambiguous binary gives another error.
var ErrNoEdges = errors.New("it carries no edges document")

// A Gate is what a gate's file carries.
type Gate struct {
	// Slices names the format and processor of each program in a binary.
	Slices []string
	// Script says that the file is source text, which has no slices.
	Script bool
	Edges  *Edges
	// Vocabulary is nil if the file carries none.
	Vocabulary *Vocabulary

	// flaggedLines are where a Python script gives flags to a pattern.
	flaggedLines []int
}

// ReadGate takes the constants out of an ELF, PE, Mach-O or universal binary,
// stripped or not, without running it. It searches only the bytes that the
// program maps into memory, and in a signed Mach-O only those that the signature
// covers. Every slice must hold exactly one edges document and at most one
// vocabulary, the same in all.
func ReadGate(binary []byte) (*Gate, error) {
	if len(binary) > MaxBinary {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxBinary>>20)
	}
	slices, err := executable.Slices(binary)
	if errors.Is(err, executable.ErrForeign) {
		return nil, fmt.Errorf("%w: %w", ErrNoEdges, err)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	var gates []Gate
	var absent error
	for _, slice := range slices {
		gate, err := readSlice(slice)
		if errors.Is(err, ErrNoEdges) {
			absent = err
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", slice.Name, err)
		}
		names, gates = append(names, slice.Name), append(gates, gate)
		if !reflect.DeepEqual(gate, gates[0]) {
			return nil, fmt.Errorf("its slices carry different constants: %s has %s, and %s has %s",
				names[0], gates[0].describe(gate), slice.Name, gate.describe(gates[0]))
		}
	}
	if absent != nil {
		return nil, absent
	}
	return &Gate{Slices: names, Edges: gates[0].Edges, Vocabulary: gates[0].Vocabulary}, nil
}

// describe says what sets g apart from another slice.
func (g Gate) describe(other Gate) string {
	switch {
	case g.Edges == nil:
		return "no edges"
	case other.Edges == nil || other.Edges.Fingerprint != g.Edges.Fingerprint:
		return "the edges " + g.Edges.Fingerprint
	case g.Vocabulary == nil:
		return "no vocabulary"
	}
	return "a vocabulary of its own"
}

func readSlice(slice executable.Slice) (Gate, error) {
	edges, vocabulary := search{what: "edges", keys: edgesKeys}, search{what: "vocabulary", keys: vocabularyKeys}
	var gate Gate
	err := scan(slice.Mapped, &edges, &vocabulary)
	switch {
	case err != nil:
		return Gate{}, err
	case edges.found == nil && edges.nearMiss != nil:
		return Gate{}, fmt.Errorf("%w, only the start of one: %w", ErrNoEdges, edges.nearMiss)
	case edges.found == nil:
		return Gate{}, ErrNoEdges
	}
	if gate.Edges, err = ParseEdges(edges.found); err != nil {
		return Gate{}, fmt.Errorf("the embedded edges are invalid: %w", err)
	}
	if vocabulary.found != nil {
		gate.Vocabulary, err = parseVocabulary(vocabulary.found)
	}
	return gate, err
}
