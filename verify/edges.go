package verify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/published"
)

// MaxDocument is the size of the largest edges or vocabulary document, in bytes.
const MaxDocument = 4 << 20

// maxSafeRoots bounds each list of safe roots, since every entry is probed.
const maxSafeRoots = 1000

var edgesKeys = []string{
	"intrinsic_unconditional", "max_command_bytes", "reparse_depth",
	"rm_recursive_force", "safe_root_exact", "safe_root_prefixes",
}

// Edges are the exact tables and limits of a gate's floor.
type Edges struct {
	// Canonical is the document in canonical form, and Fingerprint its digest.
	Canonical   []byte
	Fingerprint string
	// Counts has no number of shapes if the edges hold their patterns in one list.
	Counts published.Counts

	SafeRootPrefixes, SafeRootExact []string
	MaxCommandBytes, ReparseDepth   int

	// shapes holds the ids that the tables are keyed by, or nil if they are lists.
	shapes []string
}

// ShapeIDs returns the shapes that the tables are keyed by, or nil if they are lists.
func (e *Edges) ShapeIDs() []string { return slices.Clone(e.shapes) }

// ParseEdges reads an edges document: a JSON object with exactly the keys
// rm_recursive_force, intrinsic_unconditional, safe_root_prefixes,
// safe_root_exact, max_command_bytes and reparse_depth.
func ParseEdges(text []byte) (*Edges, error) {
	if len(text) > MaxDocument {
		return nil, fmt.Errorf("the edges are larger than %d MiB", MaxDocument>>20)
	}
	value, err := canon.Parse(text)
	if err != nil {
		return nil, err
	}
	document, _ := value.(map[string]any)
	if err := exactKeys(document, edgesKeys); err != nil {
		return nil, fmt.Errorf("not an edges document: %w", err)
	}
	var e Edges
	if err := cmp.Or(
		readRoots(document, "safe_root_prefixes", &e.SafeRootPrefixes),
		readRoots(document, "safe_root_exact", &e.SafeRootExact),
		readLimit(document, "max_command_bytes", &e.MaxCommandBytes),
		readLimit(document, "reparse_depth", &e.ReparseDepth),
		e.readTables(document),
	); err != nil {
		return nil, err
	}
	e.Counts.SafeRoots = countRoots(slices.Concat(e.SafeRootPrefixes, e.SafeRootExact))
	if e.Canonical, err = canon.Marshal(document); err != nil {
		return nil, err
	}
	e.Fingerprint, err = canon.Fingerprint(text)
	return &e, err
}

func exactKeys(document map[string]any, keys []string) error {
	for _, key := range keys {
		if _, ok := document[key]; !ok {
			return fmt.Errorf("the key %q is missing", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("the key %.80q does not belong", key)
		}
	}
	return nil
}

func readRoots(document map[string]any, key string, roots *[]string) error {
	list, ok := document[key].([]any)
	if !ok || len(list) > maxSafeRoots {
		return fmt.Errorf("%s must be a list of at most %d paths", key, maxSafeRoots)
	}
	for i, item := range list {
		root, _ := item.(string)
		if root == "" {
			return fmt.Errorf("%s[%d] must be a path", key, i)
		}
		*roots = append(*roots, root)
	}
	return nil
}

func readLimit(document map[string]any, key string, limit *int) error {
	number, _ := document[key].(json.Number)
	n, err := strconv.ParseUint(string(number), 10, 31)
	if err != nil {
		return fmt.Errorf("%s must be a whole number from 0 to 2^31-1", key)
	}
	*limit = int(n)
	return nil
}

func (e *Edges) readTables(document map[string]any) error {
	switch others := document["intrinsic_unconditional"].(type) {
	case map[string]any:
		e.shapes = append(slices.Sorted(maps.Keys(others)), "rm_recursive_force")
		e.Counts.Shapes = 1 + len(others)
	case []any: // a list does not say which of its entries belong to one shape
	default:
		return errors.New("intrinsic_unconditional must be an object or a list")
	}
	e.Counts.Patterns = countStrings(document["rm_recursive_force"]) + countStrings(document["intrinsic_unconditional"])
	return nil
}

func countStrings(value any) (n int) {
	switch v := value.(type) {
	case string:
		return 1
	case []any:
		for _, item := range v {
			n += countStrings(item)
		}
	case map[string]any:
		for _, item := range v {
			n += countStrings(item)
		}
	}
	return n
}

func countRoots(roots []string) int {
	distinct := map[string]bool{}
	for _, root := range roots {
		distinct[strings.TrimSuffix(root, "/")] = true
	}
	return len(distinct)
}
