package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify/internal/executable"
	"github.com/floorcheck/floorcheck/verify/internal/python"
)

// MaxScript is the size of the largest script gate, in bytes.
const MaxScript = 16 << 20

// ReadProgram takes the constants out of a gate binary, as [ReadGate] does, or out of a script. It runs neither.
//
// A Python script holds them as constants, which are read by the python3 on PATH. The page, which may be nil, can say
// what they are called. Any script can carry the two JSON documents as text instead. The name is never opened.
func ReadProgram(ctx context.Context, name string, contents []byte, page *published.Page) (*Gate, error) {
	switch {
	case !IsScript(contents):
		return ReadGate(contents)
	case len(contents) > MaxScript:
		return nil, fmt.Errorf("%w: it is no binary, and a script can have at most %d MiB", ErrNoEdges, MaxScript>>20)
	case json.Valid(contents):
		return nil, fmt.Errorf("%w: it is a JSON file, not a program", ErrNoEdges)
	}
	text, err := readSlice(executable.Slice{Mapped: [][]byte{contents}})
	if isPython(name, contents) {
		if gate, constantsErr := readPython(ctx, contents, page); !errors.Is(constantsErr, ErrNoEdges) || errors.Is(err, ErrNoEdges) {
			return gate, constantsErr
		}
	}
	if err != nil {
		return nil, err
	}
	return &Gate{Script: true, Edges: text.Edges, Vocabulary: text.Vocabulary}, nil
}

// IsScript reports whether a file is text, and so no binary.
func IsScript(contents []byte) bool { return len(contents) > 0 && bytes.IndexByte(contents, 0) < 0 }

var pythonShebang = regexp.MustCompile(`^#![^\n]*\b(python[\d.]*|uv run)\b`)

func isPython(name string, contents []byte) bool {
	return slices.Contains([]string{".py", ".pyw"}, strings.ToLower(filepath.Ext(name))) || pythonShebang.Match(contents)
}

const vocabularyKey = "vocabulary"

// constantNames gives the names that each key's constant may have.
func constantNames(page *published.Page) map[string][]string {
	names := map[string][]string{}
	for _, key := range append(slices.Clone(edgesKeys), vocabularyKey) {
		names[key] = []string{strings.ToUpper(key), "_" + strings.ToUpper(key)}
		if page != nil && page.Edges.Constants[key] != "" {
			names[key] = []string{page.Edges.Constants[key]}
		}
	}
	return names
}

func readPython(ctx context.Context, source []byte, page *published.Page) (*Gate, error) {
	names := constantNames(page)
	found, err := python.Read(ctx, source, names)
	if err != nil {
		return nil, err
	}
	gate := &Gate{Script: true, flaggedLines: found.FlaggedLines}
	vocabulary, hasVocabulary := found.Values[vocabularyKey]
	delete(found.Values, vocabularyKey)
	if len(found.Values) == 0 {
		return nil, fmt.Errorf("%w, and none of the constants, such as %s", ErrNoEdges, names["safe_root_prefixes"][0])
	}
	var missing []string
	for key, spellings := range names {
		optional := key == vocabularyKey && (hasVocabulary || len(spellings) > 1)
		if found.Values[key] == nil && !optional {
			missing = append(missing, spellings[0])
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		return nil, fmt.Errorf("it does not set %s; a page can give other names under edges.constants", strings.Join(missing, ", "))
	}
	edges, _ := json.Marshal(found.Values) // they were just decoded
	if gate.Edges, err = ParseEdges(edges); err != nil {
		return nil, fmt.Errorf("its constants are invalid: %w", err)
	}
	if hasVocabulary {
		gate.Vocabulary, err = parseVocabulary(vocabulary)
	}
	return gate, err
}
