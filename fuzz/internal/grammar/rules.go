package grammar

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

//go:embed rules.txt
var rulesText string

// A section is rules of one kind that test one claim.
type section struct {
	kind, claim, title string
	weight             int
	rules              []*rule
}

// A rule is one line of rules.txt.
type rule struct {
	*section
	id     string
	pieces []piece
	// plain means that the claims promise to follow it exactly, and data that
	// they promise to treat all within it as text.
	plain, data bool
	// simplest marks the first rule of its kind, which every shrinking aims for.
	simplest bool
}

// A piece is a choice of texts, which may be a single one, or else a slot.
type piece struct {
	texts           []string
	kind            string
	topics, filters []string
}

var table = sync.OnceValue(func() map[string][]*section { return parseRules(rulesText) })

// parseRules returns the sections by kind. The rules are fixed and tested, so a slip in them is a bug.
func parseRules(text string) map[string][]*section {
	sections := map[string][]*section{}
	var current *section
	for line := range strings.Lines(text) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			current = parseSection(line)
			sections[current.kind] = append(sections[current.kind], current)
		default:
			r := parseRule(current, line)
			r.simplest = len(sections[current.kind]) == 1 && len(current.rules) == 0
			current.rules = append(current.rules, r)
		}
	}
	return sections
}

func parseSection(line string) *section {
	fields := strings.SplitN(strings.Trim(line, "[]"), " ", 4)
	weight, _ := strconv.Atoi(fields[1])
	return &section{kind: fields[0], weight: weight, claim: fields[2], title: fields[3]}
}

var (
	piecePattern = regexp.MustCompile(`‹[^›]*›|⟦[^⟧]*⟧|[^‹⟦]+`)
	invisibles   = strings.NewReplacer("⏎", "\n", "␍", "\r", "⇥", "\t", "␌", "\f", "␣", "\u00a0")
)

func parseRule(s *section, line string) *rule {
	sum := sha256.Sum256([]byte(s.kind + line[1:]))
	r := &rule{section: s, id: fmt.Sprintf("%s-%x", s.kind, sum[:4]), plain: line[0] == '=', data: line[0] == '"'}
	for _, text := range piecePattern.FindAllString(invisibles.Replace(line[2:]), -1) {
		if !strings.HasPrefix(text, "‹") {
			r.pieces = append(r.pieces, piece{texts: strings.Split(strings.Trim(text, "⟦⟧"), "¦")})
			continue
		}
		filters := strings.Split(strings.Trim(text, "‹›"), "|")
		names := strings.Split(filters[0], "/")
		r.pieces = append(r.pieces, piece{kind: names[0], topics: names[1:], filters: filters[1:]})
	}
	return r
}

// family is a kind without its topic.
func family(kind string) string {
	name, _, _ := strings.Cut(kind, ".")
	return name
}

// neutral reports whether the rule adds nothing to the bare command.
func (r *rule) neutral() bool { return r.simplest && r.kind == family(r.kind) }
