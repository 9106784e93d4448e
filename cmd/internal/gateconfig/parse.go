package gateconfig

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A parseError is a mistake in a policy file.
type parseError struct {
	line  int
	key   string // empty for bad syntax
	cause error  // it may quote the file
}

func (e *parseError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }

// toUTF8 follows a byte order mark, and leaves text without one as it is.
func toUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 becomes U+FFFD, not an error
	return text
}

// parse reads a policy file. An error names its line, and comes with the default policy.
func parse(data []byte) (Policy, error) {
	text := toUTF8(data)
	// The syntax tree is walked because the decoder matches keys in any case and keeps no lines.
	var r reader
	r.parser.Reset(text)
	if err := r.document(); err != nil {
		return Policy{}, err
	}
	// Only the decoder reports bad syntax, and mistakes such as a key that is set twice.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		line := 1
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		}
		return Policy{}, &parseError{line: line, cause: err}
	}
	return r.policy, nil
}

// protectedIn returns the paths of config_writes.also, reading on past any mistake but one of syntax.
func protectedIn(data []byte) []string {
	var r reader
	r.parser.Reset(toUTF8(data))
	for table := ""; r.parser.NextExpression(); {
		if node := r.parser.Expression(); node.Kind == unstable.KeyValue {
			_ = r.keyValue(table, node) // the first mistake has been reported
		} else {
			table = dotted("", node)
		}
	}
	return r.policy.Also
}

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
		} else if table = dotted("", node); !slices.Contains(tables, table) {
			return r.mistake(node, table, fmt.Errorf("unknown table %.80q", table))
		} else if node.Kind == unstable.ArrayTable {
			return r.mistake(node, table, fmt.Errorf("write [%s] with single brackets", table))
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

func (r *reader) mistake(node *unstable.Node, key string, cause error) error {
	parts := node.Key()
	parts.Next()
	return &parseError{r.parser.Shape(parts.Node().Raw).Start.Line, key, cause}
}

func (r *reader) keyValue(table string, node *unstable.Node) error {
	key, value := dotted(table, node), node.Value()
	if !slices.Contains(tables, key) {
		if err := r.policy.set(key, value); err != nil {
			if bad, ok := errors.AsType[*entryError](err); ok {
				return &parseError{r.parser.Shape(bad.place).Start.Line, key, err}
			}
			return r.mistake(node, key, err)
		}
		return nil
	}
	if value.Kind != unstable.InlineTable {
		return r.mistake(node, key, fmt.Errorf("%s must be a table: write [%[1]s] on a line, and its keys below", key))
	}
	for pairs := value.Children(); pairs.Next(); {
		if err := r.keyValue(key, pairs.Node()); err != nil {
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
		p.Also, err = entries(key, value, pathsMeant)
	case key == "config_writes.except":
		p.Except, err = entries(key, value, pathsMeant)
	case table == "confirm" && slices.Contains(Questions(), name):
		var on bool
		if on, err = boolean(key, value); !on {
			p.Unconfirmed = append(p.Unconfirmed, name)
		}
	case table == "refuse_installs" && slices.Contains(registries, Registry(name)):
		if p.Refused == nil {
			p.Refused = map[Registry][]string{}
		}
		p.Refused[Registry(name)], err = entries(key, value, Registry(name).packagesMeant)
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
