package policy

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/utf16text"
)

const (
	tables edges.Words = "refuse_installs config_writes confirm tripwire"
	// Confirmations lists the keys of the confirm table, which are the rules that they switch.
	Confirmations edges.Words = "force_push hard_reset forced_branch_delete git_folder_delete"
)

// Parse reads the text of a policy. An error names its line, and comes with the default policy.
func Parse(text []byte) (Policy, error) {
	if utf16text.Order(text) != nil || bytes.IndexByte(text, 0) >= 0 {
		return Policy{}, errors.New("the policy is UTF-16 or holds a NUL byte: save it as UTF-8")
	}
	text = withoutBOM(text)
	// The syntax tree is walked because the decoder matches keys in any case and keeps no lines.
	var r reader
	r.parser.Reset(text)
	if err := r.document(); err != nil {
		return Policy{}, err
	}
	// The decoder reports bad syntax, and what only it checks, such as a key that is set twice.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			return Policy{}, fmt.Errorf("line %d: %w", line, err)
		}
		return Policy{}, err
	}
	return r.policy, nil
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

type reader struct {
	parser unstable.Parser
	policy Policy
}

func (r *reader) document() error {
	table := ""
	for r.parser.NextExpression() {
		node := r.parser.Expression()
		if node.Kind == unstable.KeyValue {
			if err := r.keyValue(table, node); err != nil {
				return err
			}
		} else if table = dotted("", node); !tables.Has(table) {
			return r.at(node, fmt.Errorf("unknown table %.80q", table))
		} else if node.Kind == unstable.ArrayTable {
			return r.at(node, fmt.Errorf("write [%s] with single brackets", table))
		}
	}
	return nil
}

// dotted returns the full name of a node's key. A part that is empty or holds a dot stays quoted, so that
// it equals no known key.
func dotted(table string, node *unstable.Node) string {
	parts := strings.Fields(table)
	for key := node.Key(); key.Next(); {
		part := string(key.Node().Data)
		if part == "" || strings.Contains(part, ".") {
			part = "'" + part + "'"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ".")
}

func (r *reader) at(node *unstable.Node, err error) error {
	key := node.Key()
	key.Next()
	return fmt.Errorf("line %d: %w", r.parser.Shape(key.Node().Raw).Start.Line, err)
}

func (r *reader) keyValue(table string, node *unstable.Node) error {
	key, value := dotted(table, node), node.Value()
	if !tables.Has(key) {
		if err := r.policy.set(key, value); err != nil {
			return r.at(node, err)
		}
		return nil
	}
	if value.Kind != unstable.InlineTable {
		return r.at(node, fmt.Errorf("%s must be a table: write [%[1]s] on a line, and its keys below", key))
	}
	for entries := value.Children(); entries.Next(); {
		if err := r.keyValue(key, entries.Node()); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) set(key string, value *unstable.Node) (err error) {
	table, name, _ := strings.Cut(key, ".")
	switch text := string(value.Data); {
	case key == "version":
		if value.Kind != unstable.Integer || text != "1" {
			return errors.New("version must be 1")
		}
	case key == "mode":
		if p.Observe = text == "observe"; value.Kind != unstable.String || !p.Observe && text != "enforce" {
			return errors.New(`mode must be "enforce" or "observe"`)
		}
	case key == "tripwire.armed":
		p.Tripwire, err = boolean(key, value)
	case key == "config_writes.also":
		p.Also, err = list(key, value)
	case key == "config_writes.except":
		p.Except, err = list(key, value)
	case table == "confirm" && Confirmations.Has(name):
		var on bool
		if on, err = boolean(key, value); !on {
			p.Unconfirmed = append(p.Unconfirmed, name)
		}
	case table == "refuse_installs" && slices.Contains(Registries(), Registry(name)):
		if p.Refused == nil {
			p.Refused = map[Registry][]string{}
		}
		p.Refused[Registry(name)], err = list(key, value)
	default:
		return fmt.Errorf("unknown key %.80q", key)
	}
	return err
}

func boolean(key string, value *unstable.Node) (bool, error) {
	if value.Kind != unstable.Bool {
		return false, fmt.Errorf("%s must be true or false", key)
	}
	return string(value.Data) == "true", nil
}

func list(key string, value *unstable.Node) ([]string, error) {
	var texts []string
	ok := value.Kind == unstable.Array
	for items := value.Children(); ok && items.Next(); {
		texts = append(texts, string(items.Node().Data))
		ok = items.Node().Kind == unstable.String && len(items.Node().Data) > 0
	}
	if !ok {
		return nil, fmt.Errorf(`%s must be a list of names in quotes, such as ["one", "two"]`, key)
	}
	return texts, nil
}
